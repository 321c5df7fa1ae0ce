// OpenClaw's auth store, through its public `plugin-sdk/provider-auth`. The host's `paste-token` command would do the
// writing too, but it rewrites openclaw.json and drops its comments.
import type { SecretRef } from "../../../schemas/config/account.ts";
import { Fault } from "../../../schemas/fault.ts";

export const PROVIDER = "anthropic";
export const AUTH_SDK = "openclaw/plugin-sdk/provider-auth";

export interface Credential {
  type: string;
  provider: string;
  key?: string;
  keyRef?: SecretRef;
}

export interface AuthStore {
  profiles: Record<string, Credential>;
  order?: Record<string, string[]>;
  usageStats?: Record<string, unknown>;
}

/** Without an agent's folder, these use the store that every agent inherits. */
export interface AuthSdk {
  ensureAuthProfileStore(agentDir?: string, options?: object): AuthStore;
  updateAuthProfileStoreWithLock(params: { updater: (store: AuthStore) => boolean }): Promise<AuthStore | null>;
  resolveAuthProfileOrder(params: { cfg: unknown; store: AuthStore; provider: string }): string[];
}

export const readAuth = (sdk: AuthSdk, agentDir?: string) =>
  sdk.ensureAuthProfileStore(agentDir, { readOnly: true, allowKeychainPrompt: false, syncExternalCli: false });

/** One transaction under the host's lock. `updater` says whether it changed anything. */
export async function updateAuth(sdk: AuthSdk, updater: (store: AuthStore) => boolean): Promise<void> {
  if (await sdk.updateAuthProfileStoreWithLock({ updater })) return;
  throw new Fault("OpenClaw's auth store is busy or cannot be written", { next: "openclaw doctor" });
}
