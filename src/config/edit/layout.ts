import { existsSync } from "node:fs";
import { applySources, backUp } from "./apply.ts";
import { Draft } from "./draft.ts";
import type { Place } from "./plan.ts";
import { changesBetween } from "./steps.ts";

/** Runs something that may rewrite the config from its values alone, and then makes the same changes to the old text. */
export async function keepingLayout<T>(place: Place, action: () => Promise<T>): Promise<T> {
  const { configFile } = place.paths;
  if (!existsSync(configFile)) return action();
  const draft = new Draft(configFile);
  backUp(place, draft.finish());
  try {
    return await action();
  } finally {
    const rewritten = new Draft(configFile);
    const current = new Map(rewritten.finish().map(({ file, before }) => [file, before]));
    for (const step of changesBetween(draft.authored, rewritten.authored)) draft.take(step);
    const sources = draft.finish().map(({ file, after }) => ({ file, before: current.get(file), after }));
    // Where the includes themselves have changed, the old text is no longer a layout for the new config.
    const isSameFiles = sources.length === current.size && sources.every(({ before }) => before !== undefined);
    if (isSameFiles && sources.some(({ before, after }) => before !== after)) applySources(place, sources);
  }
}
