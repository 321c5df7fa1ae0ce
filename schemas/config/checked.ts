import type { AccountConfig, SecretRef } from "./account.ts";
import type { ConfigBlock } from "./index.ts";
import type { PoolConfig } from "./pool.ts";
import type { ProjectConfig } from "./project.ts";

export type Login =
  | { kind: "native" }
  | { kind: "folder" }
  | { kind: "token-file"; file: string }
  | { kind: "token-ref"; ref: SecretRef };

/** An account as the product uses it: one kind of login, and absolute paths. */
export interface Account extends Omit<AccountConfig, "native" | "configDir" | "oauthTokenFile" | "oauthTokenRef"> {
  login: Login;
  /** Claude Code's folder for this account; `~/.claude` for the native login. */
  folder: string;
  enabled: boolean;
}

interface Pool extends PoolConfig {
  id: string;
  accounts: string[];
}

/** The config block once checked: what was faulty is left out, and every id refers to an account. */
export interface Config extends Omit<ConfigBlock, "accounts" | "pool" | "projects"> {
  accounts: Account[];
  pool?: Pool;
  projects: ProjectConfig[];
}
