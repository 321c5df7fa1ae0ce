import { describeProblem } from "../config/prune.ts";
import type { Context, Loaded } from "./context.ts";
import { warn } from "./print.ts";

/** The config for a report. What is faulty in it is left out, so the report says so on stderr. */
export function loadAndWarn(context: Context): Loaded {
  const loaded = context.load();
  for (const problem of loaded.problems) warn(describeProblem(problem));
  return loaded;
}
