import type { Account } from "../../schemas/config/checked.ts";
import { noteIdentity } from "../claude/identity.ts";
import { hasDrifted, type Identity, NO_EVIDENCE } from "../pool/evidence.ts";
import type { Store } from "../pool/store/index.ts";

export interface Standing {
  /** Absent for a token, and when nobody is signed in. */
  identity?: Identity;
  /** Who the account is pinned to, when that is someone else. It is skipped until `acceptIdentity`. */
  driftedFrom?: Identity;
}

export async function identityStanding(store: Store, account: Account, now: number): Promise<Standing> {
  await noteIdentity(store, account, now);
  const evidence = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  return { identity: evidence.identity, driftedFrom: hasDrifted(evidence) ? evidence.pin : undefined };
}

/** Pins an account to a new identity. What was known of the old one's quota no longer applies. */
export function acceptIdentity(store: Store, id: string, identity: Identity, now: number): void {
  store.accounts.forget(id);
  store.facts.record(id, [identity, { ...identity, kind: "pin", at: now }, { kind: "sign-in", at: now }]);
}

export const describeIdentity = ({ email = "an unnamed person", organization, plan }: Identity) => {
  const details = [organization, plan].filter(Boolean).join(", ");
  return details ? `${email} (${details})` : email;
};
