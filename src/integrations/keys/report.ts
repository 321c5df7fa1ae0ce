import type { KeyRow } from "../../../schemas/output/keys.ts";
import type { Store } from "../../pool/store/index.ts";
import type { Verdict } from "./answers.ts";
import type { Key } from "./keyring.ts";

export const hasRefilled = ({ refillsAt }: Verdict, now: number) => refillsAt !== undefined && refillsAt <= now;

/** A check made before the key was stored was of another key with the same name. */
export function checkOf(store: Store, { name, addedAt }: Key) {
  const check = store.keyChecks.get(name);
  return check && check.at >= addedAt ? check : undefined;
}

/** What may be shown of a key: never any part of the secret. */
export function keyRow(store: Store, key: Key, now: number): KeyRow {
  const { name, provider, enabled } = key;
  const { last, failure } = checkOf(store, key) ?? {};
  const row = { name, provider: provider.label, enabled, checkedAt: last?.at };
  const failed = failure && `the last check failed: ${failure}`;
  if (!last) {
    const unchecked = provider.free ? "not checked yet" : "only `keys check --spend` can test it";
    return { ...row, status: "unknown", note: failed ?? unchecked };
  }
  if (hasRefilled(last, now)) return { ...row, status: "unknown", note: failed ?? "refilled since the last check" };
  const { status, left, refillsAt } = last;
  const unmeasured =
    provider.spending?.read && !last.spent ? "`keys check --spend` reads its quota" : "accepted; no quota is reported";
  const note = failed ?? last.note ?? (status === "ok" && !left ? unmeasured : undefined);
  return { ...row, status, left, refillsAt, note };
}
