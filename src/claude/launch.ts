import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import type { SecretRef } from "../../schemas/config/account.ts";
import type { Account } from "../../schemas/config/checked.ts";
import { codeOf } from "../../schemas/fault.ts";
import { credentialsFile, readText } from "./files.ts";
import { findOverrides, isOverride, type SettingsScope } from "./overrides.ts";

/** An account that is cleared to run. */
export interface Launch {
  kind: "launch";
  account: Account;
  token?: string;
}

/** `missing` benches the account. `blocked` is a setting, or a passing fault, and holds for this launch only. */
export interface Obstacle {
  kind: "missing" | "blocked";
  detail: string;
}

export interface LaunchOptions {
  settings: SettingsScope;
  /** Resolves a secret reference. It throws when the provider cannot answer. */
  resolveRef: (ref: SecretRef, account: Account) => Promise<string | undefined>;
}

/** The account's setup token, or why it cannot be had. Undefined for a stored login. */
export async function readToken(
  account: Account,
  { resolveRef }: Pick<LaunchOptions, "resolveRef">,
): Promise<string | Obstacle | undefined> {
  const { login } = account;
  if (login.kind !== "token-file" && login.kind !== "token-ref") return undefined;
  const source = login.kind === "token-file" ? login.file : `the secret ${login.ref.source}:${login.ref.provider}`;
  try {
    const token = (await (login.kind === "token-file" ? readText(login.file) : resolveRef(login.ref, account)))?.trim();
    if (!token) return { kind: "missing", detail: `${source} is ${token === undefined ? "missing" : "empty"}` };
    if (token.startsWith("sk-ant-api")) return { kind: "missing", detail: `${source} holds an API key` };
    return /^[\w.~+/-]{1,4096}=*$/.test(token)
      ? token
      : { kind: "missing", detail: `${source} must hold only the token` };
  } catch (error) {
    // A provider's own message could quote the secret.
    return { kind: "blocked", detail: `${source} could not be read (${codeOf(error) ?? "no answer"})` };
  }
}

/** Checks that the named account, and nothing else, would pay. Tokens are read here, at each launch. */
export async function prepareLaunch(account: Account, options: LaunchOptions): Promise<Launch | Obstacle> {
  const [overrides, token] = await Promise.all([
    findOverrides(account.folder, options.settings),
    readToken(account, options),
  ]);
  if (overrides.length > 0)
    return { kind: "blocked", detail: `${overrides.join("; ")}, which would displace its login` };
  if (typeof token === "object") return token;
  if (token) await mkdir(account.folder, { recursive: true, mode: 0o700 });
  else if (process.platform !== "darwin" && !existsSync(credentialsFile(account))) {
    return { kind: "missing", detail: "not signed in" };
  }
  return { kind: "launch", account, token };
}

/**
 * The environment in which `claude` uses this account's folder and no inherited credential. The native login must
 * have CLAUDE_CONFIG_DIR unset, because on macOS the variable selects another Keychain entry.
 */
export function launchEnv(
  base: NodeJS.ProcessEnv,
  { account, token }: Pick<Launch, "account" | "token">,
): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(base))
    if (value !== undefined && !isOverride(name, value)) env[name] = value;
  if (account.login.kind !== "native") env.CLAUDE_CONFIG_DIR = account.folder;
  if (token) env.CLAUDE_CODE_OAUTH_TOKEN = token;
  return env;
}
