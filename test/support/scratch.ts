import { onTestFinished } from "vitest";
import { StandInApi } from "./api/index.ts";
import { Home } from "./home.ts";

/** A home that lasts for the current test. */
export function scratchHome(api?: StandInApi): Home {
  const home = new Home(api);
  onTestFinished(() => home.remove());
  return home;
}

/** A stand-in API and a home whose traffic ends there, for the current test. */
export async function scratchWorld() {
  const api = await StandInApi.start();
  onTestFinished(() => api.close());
  return { api, home: scratchHome(api) };
}
