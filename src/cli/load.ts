import { Fault } from "../../schemas/fault.ts";
import { describeProblem } from "../config/prune.ts";
import type { Context, Loaded } from "./context.ts";
import { warn } from "./print.ts";

/** The config for a report. What is faulty in it is left out, so the report says so on stderr. */
export function loadAndWarn(context: Context): Loaded {
  const loaded = context.load();
  for (const problem of loaded.problems) warn(describeProblem(problem));
  return loaded;
}

/** Nothing is built on a config with a fault in it, such as a mistyped `accounts`. */
export function loadSound(context: Context): Loaded {
  const loaded = context.load();
  if (loaded.problems.length === 0) return loaded;
  const problems = loaded.problems.map(describeProblem).join("\n");
  throw new Fault(`In ${context.paths.configFile}:\n${problems}\nNothing was written.`, {
    next: "multi-clawd config edit",
  });
}
