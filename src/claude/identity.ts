import type { Account } from "../../schemas/config/checked.ts";
import { asText, dig } from "../../schemas/json.ts";
import type { Identity } from "../pool/evidence.ts";
import type { Store } from "../pool/store/index.ts";
import { credentialsFile, profileFile, readJson, usesToken } from "./files.ts";

/** Who a stored login is, from Claude Code's own files. A token has no identity. */
export async function readIdentity(account: Account, at: number): Promise<Identity | undefined> {
  if (usesToken(account)) return undefined;
  const [profile, credentials] = await Promise.all([
    readJson(profileFile(account)),
    readJson(credentialsFile(account)),
  ]);
  const of = (key: string) => asText(dig(profile, "oauthAccount", key));
  if (!of("accountUuid")) return undefined;
  return {
    kind: "identity",
    at,
    seat: `${of("accountUuid")}/${of("organizationUuid") ?? ""}`,
    email: of("emailAddress"),
    organization: of("organizationName"),
    plan:
      asText(dig(credentials, "claudeAiOauth", "subscriptionType")) ?? of("organizationType")?.replace(/^claude_/, ""),
    tier: asText(dig(credentials, "claudeAiOauth", "rateLimitTier")) ?? of("organizationRateLimitTier"),
  };
}

/** Records who is signed in, if that is news. The first identity seen becomes the account's pin. */
export async function noteIdentity(store: Store, account: Account, now: number): Promise<void> {
  const identity = await readIdentity(account, now);
  if (!identity) return;
  const known = store.facts.evidence().get(account.id);
  const at = Math.max(now, (known?.identity?.at ?? 0) + 1);
  if (JSON.stringify({ ...known?.identity, at }) !== JSON.stringify({ ...identity, at })) {
    store.facts.record(account.id, [{ ...identity, at }]);
  }
  // The pin is older than any other fact can be, so that a pin which another process holds, or the user set, wins.
  if (!known?.pin) store.facts.record(account.id, [{ ...identity, kind: "pin", at: -now }]);
}
