import type { Paths } from "../../config/paths.ts";
import type { Job } from "../../monitor/loop.ts";
import { type Checking, checkKeys } from "./check.ts";
import { type Key, readKeys } from "./keyring.ts";
import { checkOf } from "./report.ts";

const RECHECK_MS = 30 * 60_000;

/** Goes by each key's last check in the store, so that neither a restart nor a second process asks more often. */
export function keysJob(
  paths: Paths,
  { store, env, now }: Pick<Checking, "store" | "env" | "now">,
  check = (keys: readonly Key[], signal: AbortSignal) => checkKeys(keys, { store, env, now, signal }),
): Job {
  const isDue = (key: Key) =>
    key.enabled && key.provider.free && Math.abs(now() - (checkOf(store, key)?.at ?? 0)) >= RECHECK_MS;
  const run = async (signal: AbortSignal) => {
    const due = (await readKeys(paths)).filter(isDue);
    if (due.length > 0) await check(due, signal);
  };
  return { name: "keys", everyMs: 60_000, run };
}
