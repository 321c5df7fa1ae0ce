// Every change is made by Hermes' own code, in Hermes' own Python.
import { Fault } from "../../../schemas/fault.ts";
import { asText, parseObject } from "../../../schemas/json.ts";
import type { Run } from "../../claude/run.ts";
import type { Hermes } from "./install.ts";
import type { Plan } from "./plan.ts";

export const HERMES_STRATEGIES = ["fill_first", "round_robin", "least_used", "random"] as const;

/**
 * `write_credential_pool` takes Hermes' lock and keeps the rows that it was not given. Before it had `removed_ids` it
 * replaced the whole pool. Only an exception's type is printed, since its text could hold a token.
 */
const SCRIPT = `
import inspect, json, sys
try:
    job = json.loads(sys.stdin.buffer.read())
    from hermes_cli.auth import write_credential_pool
    from agent.credential_pool import get_pool_strategy
    if "removed_ids" not in inspect.signature(write_credential_pool).parameters:
        raise NotImplementedError
    if job["write"] or job["remove"]:
        write_credential_pool("anthropic", job["write"], removed_ids=job["remove"])
    result = {"strategy": get_pool_strategy("anthropic")}
except Exception as error:
    result = {"error": type(error).__name__}
print("\\n" + json.dumps(result))
`;

const MAIN = 'import runpy; runpy.run_module("hermes_cli.main", run_name="__main__", alter_sys=True)';

const FAILURES: Record<string, [message: string, next: string]> = {
  ModuleNotFoundError: ["cannot import Hermes", "multi-clawd hermes doctor --python <the Python that Hermes runs in>"],
  NotImplementedError: ["has a Hermes so old that a write would drop its other credentials", "hermes update"],
  TimeoutError: ["timed out waiting for Hermes' lock on auth.json", "multi-clawd hermes sync"],
};

export interface Caller {
  hermes: Hermes;
  run: Run;
  env: NodeJS.ProcessEnv;
}

/** `-I` keeps the working directory and PYTHONPATH from supplying modules that would be handed the tokens. */
function python({ hermes, run, env }: Caller, code: string, args: string[], input?: string) {
  const own = { ...(env as Record<string, string>), HERMES_HOME: hermes.home };
  return run([hermes.python, "-I", "-c", `${hermes.prelude ?? ""}\n${code}`, ...args], {
    env: own,
    input,
    timeoutMs: 90_000,
  });
}

/** Applies the changes, if there are any, and returns the strategy that Hermes then uses. */
export async function callHermes(caller: Caller, { write, remove }: Omit<Plan, "steps">): Promise<string> {
  const { code, stdout } = await python(caller, SCRIPT, [], JSON.stringify({ write, remove }));
  const result = parseObject(stdout.trim().split("\n").at(-1) ?? "");
  const strategy = asText(result?.strategy);
  if (strategy) return strategy;
  const error = asText(result?.error) ?? (code === null ? "no answer" : `exit code ${code}`);
  const [message, next] = FAILURES[error] ?? [`failed (${error})`, "hermes doctor"];
  throw new Fault(`${caller.hermes.python} ${message}`, { next });
}

export async function setStrategy(caller: Caller, strategy: string): Promise<void> {
  const args = ["--profile", caller.hermes.profile, "config", "set", "credential_pool_strategies.anthropic", strategy];
  await python(caller, MAIN, args);
  const now = await callHermes(caller, { write: [], remove: [] });
  if (now !== strategy) throw new Fault(`Hermes kept the strategy ${now}`, { next: `hermes ${args.join(" ")}` });
}
