import { Fault } from "../../schemas/fault.ts";
import { findAccount } from "../claude/find-account.ts";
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

/** An account that a fault in the config leaves out is refused with that fault, and not as unknown. */
export function accountNamed({ config, problems }: Loaded, name: string) {
  const own = problems.filter(({ account }) => account === name);
  if (own.length === 0 || config.accounts.some(({ id }) => id === name)) return findAccount(config.accounts, name);
  throw new Fault(own.map(describeProblem).join("\n"), { next: "multi-clawd config edit" });
}

export const idsNamed = (loaded: Loaded, names: readonly string[]) =>
  Promise.all(names.map(async (name) => (await accountNamed(loaded, name)).id));
