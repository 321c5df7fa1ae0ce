import type { Store } from "../../pool/store/index.ts";
import type { KeyCheck } from "../../pool/store/key-checks.ts";
import type { Verdict } from "./answers.ts";
import type { Asking } from "./ask.ts";
import type { Key } from "./keyring.ts";
import { checkOf, hasRefilled } from "./report.ts";

const AT_ONCE = 6;
/** How long a figure that cost a request is shown, when the provider gave no time for its refill. */
const KEEP_SPENT_MS = 86_400_000;

export interface Checking extends Asking {
  store: Store;
  /** Allows the checks that spend a request. */
  spend?: boolean;
}

function updated(before: KeyCheck | undefined, result: Verdict | string, spent: boolean, at: number): KeyCheck {
  const last = before?.last;
  if (typeof result === "string") return { at, last, failure: result };
  // A free check shows only that the key is accepted, which does not refill it.
  const stands = last?.spent && last.status !== "invalid" && !hasRefilled(last, at) && at < last.at + KEEP_SPENT_MS;
  return { at, last: stands && !spent && result.status === "ok" ? last : { ...result, spent, at } };
}

async function checkKey(key: Key, checking: Checking): Promise<void> {
  const { free, spending, forAccount } = key.provider;
  const call = (checking.spend && spending) || free;
  if (!call) return;
  const { ask } = await import("./ask.ts");
  let result = await ask(key, call, checking);
  if (typeof result === "object" && result.status === "invalid" && forAccount && key.accountId) {
    result = await ask(key, forAccount(key.accountId), checking);
  }
  const { store, now, signal } = checking;
  if (!signal?.aborted) store.keyChecks.set(key.name, updated(checkOf(store, key), result, call === spending, now()));
}

/** Asks each key's provider, and records the results. */
export async function checkKeys(keys: readonly Key[], checking: Checking): Promise<void> {
  const queue = keys.values();
  const work = async () => {
    for (const key of queue) await checkKey(key, checking);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}
