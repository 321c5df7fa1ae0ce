import type { Account } from "../../schemas/config/checked.ts";
import { codeOf } from "../../schemas/fault.ts";
import type { Request } from "../pool/choose.ts";
import type { Store } from "../pool/store/index.ts";
import { recheckLogin } from "./admit.ts";
import { noteIdentity } from "./identity.ts";
import { type Obstacle, prepareLaunch } from "./launch.ts";
import { readStoredLogin, type StoredLogin } from "./login-state.ts";

/** What `admit` would find on an account's disk. */
export interface Inspection {
  account: Account;
  obstacle?: Obstacle;
  stored?: StoredLogin;
}

/** A report calls no secret provider, so a reference is taken to resolve. */
const LOOK_ONLY = { settings: { user: true }, resolveRef: async () => "unresolved" };

async function inspectOne(store: Store, account: Account, now: number): Promise<Inspection> {
  try {
    const [launch, stored] = await Promise.all([
      prepareLaunch(account, LOOK_ONLY),
      readStoredLogin(account),
      noteIdentity(store, account, now).then(() => recheckLogin(store, account, now)),
    ]);
    return { account, stored, obstacle: launch.kind === "launch" ? undefined : launch };
  } catch (error) {
    const detail = `its files in ${account.folder} could not be read (${codeOf(error)})`;
    return { account, obstacle: { kind: "blocked", detail } };
  }
}

/** Looks at the accounts as a launch would, and brings the store up to date on who is signed in. Starts no process. */
export const inspect = (store: Store, accounts: readonly Account[], now: number) =>
  Promise.all(accounts.map((account) => inspectOne(store, account, now)));

/** For a request's `skip`, so that a choice that is shown passes over what a launch would. */
export const skipsOf = (inspections: readonly Inspection[]): NonNullable<Request["skip"]> =>
  inspections.flatMap(({ account, obstacle }) => {
    const fix = obstacle?.kind === "missing" ? `; run \`multi-clawd login ${account.id}\`` : "";
    return obstacle ? [{ account: account.id, detail: obstacle.detail + fix }] : [];
  });
