import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Home } from "../support/home.ts";
import { installCommand } from "../support/installed.ts";
import { launchBrowser, startDashboard } from "./browser.ts";

/** The installed command and one browser for a test file. */
export function useDashboard() {
  const installation = new Home();
  let command: string;
  let browser: Browser;
  beforeAll(async () => {
    [command, browser] = await Promise.all([installCommand(installation), launchBrowser(installation)]);
  });
  afterAll(async () => {
    await browser?.close();
    installation.remove();
  });

  async function start(home: Home, args?: string[], env?: object) {
    const dashboard = await startDashboard(home, command, args, env);
    onTestFinished(async () => void (await dashboard.stop()));
    return dashboard;
  }

  /** Every page is held to this: it asks only its own server, breaks no policy, throws nothing and sees no secret. */
  async function visit(address: string, options?: BrowserContextOptions) {
    const page = await browser.newPage({ reducedMotion: "reduce", ...options });
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("request", (request) => {
      const isOwn = new URL(request.url()).origin === new URL(address).origin;
      if (!isOwn || request.postData()?.includes("madeup")) faults.push(`It sent to ${request.url()}`);
    });
    page.on("response", async (response) => {
      if ((await response.text().catch(() => "")).includes("madeup")) faults.push(`A secret in ${response.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address);
    return {
      page,
      card: (name: string) => page.getByRole("article", { name, exact: true }),
      panel: (name: string | RegExp) => page.getByRole("region", { name }),
      press: (name: string) => page.getByRole("button", { name, exact: true }).last().click(),
      sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    };
  }

  return { start, visit, command: () => command };
}
