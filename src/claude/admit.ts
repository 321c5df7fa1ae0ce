import { stat } from "node:fs/promises";
import type { Account } from "../../schemas/config/checked.ts";
import { codeOf, ifMissing } from "../../schemas/fault.ts";
import type { Exhausted, Serve } from "../pool/choose.ts";
import { decide, type Turn } from "../pool/decide.ts";
import { hasDrifted, NO_EVIDENCE, standingLoginFailure } from "../pool/evidence.ts";
import type { Policy } from "../pool/policy.ts";
import type { Store } from "../pool/store/index.ts";
import { credentialsFile } from "./files.ts";
import { noteIdentity } from "./identity.ts";
import { type Launch, type LaunchOptions, type Obstacle, prepareLaunch } from "./launch.ts";

export interface Admission extends LaunchOptions {
  store: Store;
  members: readonly Account[];
  policy: Policy;
  turn: Turn;
  now: () => number;
}

export type Admitted = Serve & { launch: Launch };

/** Looks again at an account that is out for its login, since the user may have signed in with plain `claude`. */
export async function recheckLogin(store: Store, account: Account, now: number): Promise<void> {
  const evidence = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  if (hasDrifted(evidence)) await noteIdentity(store, account, now);
  const failure = standingLoginFailure(evidence);
  if (!failure || (evidence.signIn?.at ?? 0) > failure.at || account.login.kind === "token-ref") return;
  const file = account.login.kind === "token-file" ? account.login.file : credentialsFile(account);
  const changedAt = Math.floor((await stat(file).catch(ifMissing(undefined)))?.ctimeMs ?? 0);
  if (changedAt > failure.at) store.facts.record(account.id, [{ kind: "sign-in", at: changedAt }]);
}

async function clear(account: Account, admission: Admission): Promise<Launch | Obstacle> {
  const { store, now } = admission;
  try {
    const [launch] = await Promise.all([prepareLaunch(account, admission), noteIdentity(store, account, now())]);
    const drifted = hasDrifted(store.facts.evidence().get(account.id) ?? NO_EVIDENCE);
    return drifted ? { kind: "blocked", detail: "it is signed in as someone else" } : launch;
  } catch (error) {
    return { kind: "blocked", detail: `its files in ${account.folder} could not be read (${codeOf(error)})` };
  }
}

/** Chooses an account and clears it to launch, passing over any that turn out to have no usable login. */
export async function admit(admission: Admission): Promise<Admitted | Exhausted> {
  const { store, members, policy, turn, now } = admission;
  store.facts.forgetFuture(now());
  // An account whose files cannot be read just stays as it stood.
  await Promise.allSettled(members.map((account) => recheckLogin(store, account, now())));
  const skip = [...(turn.skip ?? [])];
  for (;;) {
    const choice = decide(store, members, policy, { ...turn, skip }, now());
    if (choice.kind === "exhausted") return choice;
    const account = members.find(({ id }) => id === choice.account) as Account;
    const launch = await clear(account, admission);
    if (launch.kind === "launch") return { ...choice, launch };
    skip.push({ account: account.id, detail: launch.detail });
    if (launch.kind === "missing") {
      store.facts.record(account.id, [{ kind: "login-failure", at: now(), cause: "missing", detail: launch.detail }]);
    }
  }
}
