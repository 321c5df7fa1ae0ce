import which from "which";
import type { Config } from "../../schemas/config/checked.ts";
import { Fault } from "../../schemas/fault.ts";

/** The path of `claude`: MULTI_CLAWD_CLAUDE, then the config's `claudePath`, then PATH. */
export function findClaude(config: Pick<Config, "claudePath">, env: NodeJS.ProcessEnv): string {
  const name = env.MULTI_CLAWD_CLAUDE || config.claudePath || "claude";
  const path = which.sync(name, { nothrow: true, path: env.PATH ?? env.Path });
  if (path) return path;
  throw new Fault(name === "claude" ? "Claude Code is not on PATH" : `Claude Code is not at ${name}`, {
    next: "multi-clawd config set claudePath <path of claude>",
  });
}
