import { resolve } from "node:path";
import type { Account, Config } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { isOverride } from "../../claude/overrides.ts";
import type { Dialect } from "./dialects.ts";

/** The id of the account that `use` chose; whether it was `best`; and the names of the variables that it set aside. */
const [ACCOUNT, BEST, ASIDE] = ["MULTI_CLAWD_USE", "MULTI_CLAWD_USE_BEST", "MULTI_CLAWD_USE_ASIDE"];
const [FOLDER, TOKEN] = ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"];

const isName = (text: string) => /^[A-Za-z_]\w*$/.test(text);

/** The account that a shell is on. `foreign` is a login folder that is not ours. */
export type Label = { kind: "named" | "best"; account: Account } | { kind: "foreign" | "none" };

/** A CLAUDE_CONFIG_DIR that the user set by hand names an account too, and outranks `use`. */
export function labelOf({ accounts }: Config, env: NodeJS.ProcessEnv): Label {
  const folder = env[FOLDER] ? resolve(env[FOLDER]) : undefined;
  const fits = (account: Account) => folder === (account.login.kind === "native" ? undefined : account.folder);
  const used = accounts.find((account) => account.id === env[ACCOUNT] && fits(account));
  if (used) return { kind: env[BEST] ? "best" : "named", account: used };
  if (!folder) return { kind: "none" };
  const account = accounts.find(fits);
  return account ? { kind: "named", account } : { kind: "foreign" };
}

/** The account that `use` named, while the shell is still on it. */
export function namedByUse(config: Config, env: NodeJS.ProcessEnv): Account | undefined {
  const label = labelOf(config, env);
  return label.kind === "named" && label.account.id === env[ACCOUNT] ? label.account : undefined;
}

const asideIn = (env: NodeJS.ProcessEnv) => (env[ASIDE] ?? "").split(" ").filter(isName);

/** Undoes `use`. */
export function leaveCode(shell: Dialect, env: NodeJS.ProcessEnv): string[] {
  if (!env[ACCOUNT]) return [];
  return [...[FOLDER, TOKEN, ACCOUNT, BEST, ASIDE].map(shell.unset), ...asideIn(env).map(shell.restore)];
}

function tokenCode(shell: Dialect, { id, login }: Account): string[] {
  if (login.kind === "token-file") return [shell.setFromFile(TOKEN, login.file)];
  if (login.kind !== "token-ref") return [];
  if (isName(login.ref.id) && !isOverride(login.ref.id, "")) return [shell.setFromVariable(TOKEN, login.ref.id)];
  throw new Fault(`use cannot take ${id}'s token from the variable ${login.ref.id}`, {
    next: `multi-clawd run --account ${id}`,
  });
}

/** Puts a shell on an account. Whatever would displace its login is set aside; `displaced` names that. */
export function useCode(shell: Dialect, env: NodeJS.ProcessEnv, account: Account, isBest: boolean) {
  const ours = env[ACCOUNT] ? [FOLDER, TOKEN] : [];
  const displaced = Object.keys(env).filter((name) => isOverride(name, env[name]) && !ours.includes(name));
  const aside = [...new Set([...asideIn(env), ...displaced])];
  const code = [
    ...displaced.map(shell.keep),
    ...[...displaced, ...ours, BEST].map(shell.unset),
    ...(account.login.kind === "native" ? [] : [shell.set(FOLDER, account.folder)]),
    ...tokenCode(shell, account),
    ...(isBest ? [shell.set(BEST, "1")] : []),
    ...(aside.length > 0 ? [shell.set(ASIDE, aside.join(" "))] : []),
    shell.set(ACCOUNT, account.id),
  ];
  return { code, displaced };
}
