import { isDeepStrictEqual } from "node:util";
import type { Account, Config } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { DirectStep } from "../../../schemas/output/direct.ts";
import { resolveEnvRef } from "../../claude/secret-ref.ts";
import { readSetupToken } from "../setup-token.ts";
import { type AuthStore, type Credential, PROVIDER } from "./host-auth.ts";
import { directMembers, isOurs, profileOf } from "./order.ts";

export type ProfileStep = DirectStep & { credential?: Credential };

/**
 * The kind keeps claude-cli off it; the host tells a setup token from an API key by its prefix. A secret reference is
 * stored as the reference, so its token stays with its provider.
 */
async function credentialOf(account: Account): Promise<Credential> {
  if (account.login.kind === "token-ref") return { type: "api_key", provider: PROVIDER, keyRef: account.login.ref };
  const found = await readSetupToken(account, resolveEnvRef({}));
  if ("token" in found) return { type: "api_key", provider: PROVIDER, key: found.token };
  const next = account.login.kind === "token-file" ? "login" : "direct sync --use";
  throw new Fault(`${account.id} cannot go on the direct route: ${found.reason}`, {
    next: `multi-clawd ${next} ${account.id}${next === "login" ? "" : "=<an existing profile>"}`,
  });
}

async function stepFor(account: Account, auth: AuthStore): Promise<ProfileStep> {
  const step = { account: account.id, profile: profileOf(account) };
  const held = auth.profiles[step.profile];
  if (account.directProfile) {
    if (held?.provider === PROVIDER) return { ...step, action: "use" };
    throw new Fault(`${account.id} names ${step.profile}, which is not a shared ${PROVIDER} profile in OpenClaw`, {
      next: `openclaw models auth list --provider ${PROVIDER}`,
    });
  }
  const credential = await credentialOf(account);
  const isSame = credential.key ? held?.key === credential.key : isDeepStrictEqual(held?.keyRef, credential.keyRef);
  return isSame ? { ...step, action: "keep" } : { ...step, action: "store", credential };
}

/** What makes the host's profiles match the config. */
export async function planProfiles(config: Config, auth: AuthStore): Promise<ProfileStep[]> {
  const steps = await Promise.all(directMembers(config).map((account) => stepFor(account, auth)));
  const stale = Object.keys(auth.profiles).filter((id) => isOurs(id) && !steps.some(({ profile }) => profile === id));
  return [...steps, ...stale.map((profile): ProfileStep => ({ profile, action: "remove" }))];
}

export const isChange = ({ action }: DirectStep) => action === "store" || action === "remove";

export function applyProfiles(auth: AuthStore, steps: readonly ProfileStep[]): void {
  for (const { profile, credential } of steps.filter(isChange)) {
    // The old token's cooldown is not the new one's.
    delete auth.usageStats?.[profile];
    if (credential) auth.profiles[profile] = credential;
    else delete auth.profiles[profile];
  }
}
