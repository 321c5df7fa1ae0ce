import { readFileSync, statSync } from "node:fs";
import which from "which";
import type { Config } from "../../schemas/config/checked.ts";
import { Fault } from "../../schemas/fault.ts";

/** Every launcher file holds this line, so that it is known under any name or link. */
export const LAUNCHER_MARK = "Written by multi-clawd, which replaces it. Claude Code itself is elsewhere.";
const MAX_LAUNCHER_BYTES = 32 * 1024;

export function isLauncher(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && stats.size <= MAX_LAUNCHER_BYTES && readFileSync(file).includes(LAUNCHER_MARK));
}

/** The path of `claude`: MULTI_CLAWD_CLAUDE, then the config's `claudePath`, then PATH. Never one of our launchers. */
export function findClaude(config: Pick<Config, "claudePath">, env: NodeJS.ProcessEnv): string {
  const name = env.MULTI_CLAWD_CLAUDE || config.claudePath || "claude";
  const options = { nothrow: true, path: env.PATH ?? env.Path } as const;
  const first = which.sync(name, options);
  const real = () => which.sync("claude", { ...options, all: true })?.find((file) => !isLauncher(file));
  const path = first && isLauncher(first) ? real() : first;
  if (path) return path;
  throw new Fault(first || name === "claude" ? "Claude Code is not on PATH" : `Claude Code is not at ${name}`, {
    next: "multi-clawd config set claudePath <path of claude>",
  });
}
