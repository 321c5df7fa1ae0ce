import type { Run } from "./run.ts";

/** Lets a print-mode `claude` resume a conversation that another account began. Only for accounts the user pooled. */
export const ALLOW_ACCOUNT_SWITCH = "--allow-account-switch";

/** The flags that this `claude` lists in its help; undefined when it did not answer. */
export async function readFlags(
  run: Run,
  claude: string,
  env: Record<string, string>,
): Promise<Set<string> | undefined> {
  const { code, stdout } = await run([claude, "--help"], { env, timeoutMs: 15_000 });
  return code === 0 ? new Set(stdout.match(/--[a-z][\w-]*/gi)) : undefined;
}
