import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { AccountConfig, SecretRef } from "../../schemas/config/account.ts";
import type { Account } from "../../schemas/config/checked.ts";
import { POOL_DEFAULTS } from "../../schemas/config/pool.ts";
import { Fault } from "../../schemas/fault.ts";
import { noteIdentity } from "../claude/identity.ts";
import { editConfig } from "../config/edit/apply.ts";
import type { Edits, Place } from "../config/edit/plan.ts";
import { inBlock, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";
import type { Paths } from "../config/paths.ts";
import type { Store } from "../pool/store/index.ts";
import { append, writtenIds } from "./entries.ts";
import { declareIds, refuseProviderId } from "./providers.ts";
import { objectionToTokenFile } from "./token.ts";

/** With no login given, the account gets a new folder. Paths are absolute. */
export interface Addition {
  id?: string;
  label?: string;
  native?: boolean;
  configDir?: string;
  /** true is a new file among our secrets. */
  tokenFile?: string | true;
  /** What setup puts in that new file. It never enters the config. */
  token?: string;
  tokenRef?: SecretRef;
  /** Whether it joins the pool, which it does by default. */
  pool?: boolean;
}

export const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : path);

/** `~/…` where it can be, so that the config suits the user's other machines too. */
export const homePath = (path: string, { home }: Paths) =>
  path.startsWith(home + sep) ? `~/${relative(home, path).replaceAll(sep, "/")}` : path;

/** What holds an account's credential. */
export const sourceOf = ({ login, folder }: Pick<Account, "login" | "folder">) =>
  login.kind === "token-ref" ? JSON.stringify(login.ref) : realPath(login.kind === "token-file" ? login.file : folder);

function firstFree(candidate: (count: number) => string, isTaken: (name: string) => boolean): string {
  for (let count = 1; ; count += 1) if (!isTaken(candidate(count))) return candidate(count);
}

const nextId = (loaded: Loaded) =>
  firstFree(
    (count) => `claw${count}`,
    (id) => id === loaded.config.pool?.id || writtenIds(loaded).includes(id),
  );

const wrong = (message: string, next: string) => new Fault(message, { call: true, next });

function entryFor(addition: Addition, { config, ...rest }: Loaded, paths: Paths): AccountConfig {
  const { id = nextId({ config, ...rest }), label, native, tokenRef: oauthTokenRef } = addition;
  let { configDir, tokenFile } = addition;
  const userOf = (path: string) =>
    config.accounts.find((account) => [realPath(account.folder), sourceOf(account)].includes(realPath(path)));
  // A removed account leaves its login behind, and a new one must not come upon it.
  const fresh = (stem: string, ending = "") =>
    firstFree(
      (count) => stem + (count > 1 ? `-${count}` : "") + ending,
      (path) => existsSync(path) || userOf(path) !== undefined,
    );
  const nativeFolder = join(paths.home, ".claude");
  const privateFolder = join(paths.stateDir, "accounts", id);
  if (tokenFile === true) tokenFile = fresh(join(paths.secretsDir, id), ".token");
  if (!tokenFile && !oauthTokenRef) configDir ??= native ? undefined : fresh(join(paths.home, `.claude-${id}`));
  else if (fresh(privateFolder) !== privateFolder) configDir ??= fresh(privateFolder);

  if (configDir && realPath(configDir) === realPath(nativeFolder)) {
    throw wrong(`${configDir} is the folder of the native login`, "multi-clawd add --native");
  }
  if (configDir && realPath(configDir) === realPath(paths.home)) {
    throw wrong(
      `${configDir} holds the native login's .claude.json, which a sign-in there would change`,
      "multi-clawd add",
    );
  }
  const objection = tokenFile && objectionToTokenFile(tokenFile);
  if (objection) throw wrong(`${tokenFile}: ${objection}`, "multi-clawd add --token-file");
  if (configDir && statSync(configDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw wrong(`${configDir} is not a folder`, "multi-clawd add --help");
  }
  for (const path of [native ? nativeFolder : configDir, tokenFile, oauthTokenRef && JSON.stringify(oauthTokenRef)]) {
    const user = path && userOf(path);
    if (user) throw wrong(`${path} is already account ${user.id}`, `multi-clawd status ${user.id}`);
  }
  const written = (path: string | undefined) => path && homePath(path, paths);
  return { id, label, native, configDir: written(configDir), oauthTokenFile: written(tokenFile), oauthTokenRef };
}

/** A new pool is `adaptive`. One that exists keeps its strategy, even where that is only the default. */
export const joinPool = (id: string): Edits => [
  ({ config }) => (config.pool ? [] : set(inBlock("pool"), { id: POOL_DEFAULTS.id, strategy: "adaptive" })),
  append(inBlock("pool", "accounts"), id),
];

/** The new account comes last in `accounts`. */
export const additionEdits =
  (addition: Addition, paths: Paths): Edits =>
  (loaded) => {
    const entry = entryFor(addition, loaded, paths);
    refuseProviderId(loaded, entry.id);
    return [append(inBlock("accounts"), entry), addition.pool === false ? [] : joinPool(entry.id), declareIds];
  };

/** For an account that has just been written: makes its folder, and pins it to whoever is signed in there. */
export async function enrol(store: Store, account: Account, now: number): Promise<void> {
  if (account.login.kind === "folder") mkdirSync(account.folder, { recursive: true, mode: 0o700 });
  store.accounts.forget(account.id);
  await noteIdentity(store, account, now);
}

export async function addAccount(context: Place & { store: Store; now: () => number }, addition: Addition = {}) {
  const account = editConfig(context, additionEdits(addition, context.paths)).result.config.accounts.at(-1) as Account;
  await enrol(context.store, account, context.now());
  return account;
}
