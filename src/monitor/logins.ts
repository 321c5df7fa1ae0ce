import type { Account } from "../../schemas/config/checked.ts";
import { asText, parseObject } from "../../schemas/json.ts";
import { recheckLogin } from "../claude/admit.ts";
import { findClaude } from "../claude/executable.ts";
import { usesToken } from "../claude/files.ts";
import { noteIdentity } from "../claude/identity.ts";
import { type Launch, launchEnv, type Obstacle, prepareLaunch } from "../claude/launch.ts";
import { readStoredLogin } from "../claude/login-state.ts";
import { PROBE_SETTINGS } from "../claude/probe.ts";
import { deadLogin, hasDrifted, NO_EVIDENCE } from "../pool/evidence.ts";
import type { Monitor } from "./monitor.ts";

/**
 * Clears an account for a background request, and benches it if its login is gone. One that is out for its login is not
 * cleared: a poll may refresh its token, and the rewritten file would pass for a new sign-in.
 */
export async function clearLogin({ store, resolveRef, now }: Monitor, account: Account): Promise<Launch | Obstacle> {
  await recheckLogin(store, account, now());
  await noteIdentity(store, account, now());
  const evidence = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  if (hasDrifted(evidence)) return { kind: "blocked", detail: "it is signed in as someone else" };
  const failure = deadLogin(evidence);
  if (failure) return { kind: "blocked", detail: `it has no working login (${failure.detail})` };

  const launch: Launch | Obstacle = (await readStoredLogin(account))?.isBlank
    ? { kind: "missing", detail: "not signed in" }
    : await prepareLaunch(account, { settings: PROBE_SETTINGS, resolveRef });
  if (launch.kind === "missing") {
    store.facts.record(account.id, [{ kind: "login-failure", at: now(), cause: "missing", detail: launch.detail }]);
  }
  return launch;
}

async function askExpiry({ config, env, run }: Monitor, launch: Launch): Promise<number | undefined> {
  const options = { env: launchEnv(env, launch), timeoutMs: 15_000 };
  const { stdout } = await run([findClaude(config, env), "auth", "status"], options);
  return Date.parse(asText(parseObject(stdout)?.loginExpiresAt) ?? "") || undefined;
}

const KEYCHAIN_RECHECK_MS = 3_600_000;

/** Records when a stored login lapses. Where the Keychain holds it, only Claude Code can say. */
export async function noteExpiry(monitor: Monitor, launch: Launch): Promise<void> {
  const { store, now } = monitor;
  const { account } = launch;
  if (usesToken(account)) return;
  const { loginExpiry: known, signIn } = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  const isOfThisLogin = known !== undefined && known.at > (signIn?.at ?? 0);
  const login = await readStoredLogin(account);
  if (!login && isOfThisLogin && now() - known.at < KEYCHAIN_RECHECK_MS) return;
  const expiresAt = login ? login.lapsesAt : await askExpiry(monitor, launch);
  if (login && isOfThisLogin && known.expiresAt === expiresAt) return;
  store.facts.record(account.id, [{ kind: "login-expiry", at: now(), expiresAt }]);
}
