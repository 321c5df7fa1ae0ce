import { OVERAGE, WEEKLY } from "../pool/evidence.ts";
import { modelKey } from "../pool/model.ts";

/** Splits Claude Code's name for a window, such as `seven_day_opus`, into its span and its scope. */
export function parseWindow(name: string): { window: string; scope?: string } | undefined {
  if (name === OVERAGE) return { window: OVERAGE };
  // Despite its name this is the Fable weekly cap, not money.
  if (name === "seven_day_overage_included") return { window: WEEKLY, scope: "fable" };
  const [, window, scope] =
    /^((?:[a-z0-9]{1,16}_){0,2}(?:hour|dai?|week|month)(?:s|y|ly)?)(?:_(\w{1,64}))?$/.exec(name) ?? [];
  if (!window) return undefined;
  return scope ? { window, scope: modelKey(scope) } : { window };
}
