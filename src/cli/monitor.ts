import type { Run } from "../claude/run.ts";
import { resolveEnvRef } from "../claude/secret-ref.ts";
import type { Monitor } from "../monitor/monitor.ts";
import type { Context } from "./context.ts";

const run: Run = async (argv, options) => (await import("../claude/run-process.ts")).runProcess(argv, options);

/** What a command gives src/monitor, less the config. */
export const monitorOf = ({ store, env, now }: Context): Omit<Monitor, "config"> => ({
  store,
  env,
  now,
  run,
  resolveRef: resolveEnvRef(env),
});
