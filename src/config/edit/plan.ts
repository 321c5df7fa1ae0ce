import { Fault } from "../../../schemas/fault.ts";
import { type Loaded, loadedFrom } from "../load.ts";
import type { Paths } from "../paths.ts";
import { describeProblem, type Problem } from "../prune.ts";
import { substitute, substituter } from "../variables.ts";
import { Draft, type Source } from "./draft.ts";
import { type Change, changesBetween, type Edit, stepsFor } from "./steps.ts";

export interface Place {
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

/**
 * Edits apply in order, each to the result of the one before. Give a function where they depend on the config, such as
 * on a position in a list: it sees the very text that is edited, and runs again if another editor gets there first.
 */
export type Edits = Edit | readonly Edits[] | ((loaded: Loaded) => Edits);

export interface Plan {
  /** The difference between the config before and after. Empty when it is already as wanted. */
  steps: (Change & { file: string })[];
  sources: Source[];
  /** The config as it would be. */
  result: Loaded;
}

/** Faults that were there before do not stand in the way of an edit, wherever in a list they end up. */
export function refuseNewProblems(before: readonly Problem[], after: readonly Problem[]): void {
  const nameOf = ({ path, message }: Problem) => `${path.replace(/\[\d+\]/g, "")} ${message}`;
  const old = before.map(nameOf);
  const fresh = after.filter((problem) => {
    const index = old.indexOf(nameOf(problem));
    if (index >= 0) old.splice(index, 1);
    return index < 0;
  });
  if (fresh.length === 0) return;
  const message = `${fresh.map(describeProblem).join("\n")}\nNothing was written.`;
  throw new Fault(message, { call: true, next: "multi-clawd config keys" });
}

/** Works out and validates a change to openclaw.json, and writes nothing. */
export function planEdits({ paths, env }: Place, edits: Edits): Plan {
  const draft = new Draft(paths.configFile);
  const load = () => loadedFrom(substitute(draft.authored, env), paths);
  const before = load();
  const resolve = substituter(draft.authored, env);
  const take = (next: Edits): void => {
    if (typeof next === "function") take(next(load()));
    else if ("path" in next) for (const step of stepsFor(draft.authored, next, resolve)) draft.take(step);
    else next.forEach(take);
  };
  const original = structuredClone(draft.authored);
  take(edits);
  const steps = changesBetween(original, draft.authored).map((step) => ({ ...step, file: draft.fileOf(step.path) }));
  const result = load();
  refuseNewProblems(before.problems, result.problems);
  return { steps, sources: draft.finish(), result };
}
