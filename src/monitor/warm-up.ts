// A 5-hour window opens with its first turn. One tiny turn after each reset makes the next reset come sooner.
import type { Account } from "../../schemas/config/checked.ts";
import { findClaude } from "../claude/executable.ts";
import { CHEAPEST_MODEL, probe } from "../claude/probe.ts";
import { type Evidence, FIVE_HOUR, NO_EVIDENCE, twinsOf, WEEKLY } from "../pool/evidence.ts";
import { modelOf } from "../pool/model.ts";
import { type Policy, policyOf } from "../pool/policy.ts";
import { canServe, standingOf } from "../pool/standing.ts";
import type { Attempt } from "../pool/store/attempts.ts";
import { clearLogin } from "./logins.ts";
import type { Monitor } from "./monitor.ts";

const MINUTE = 60_000;
/** The provider's clock may be behind ours. */
const AFTER_RESET_MS = MINUTE;
const WEEKLY_SPENT = 0.99;
/** Another machine may have spent the week since, so where that would cost money an older reading proves nothing. */
const PROOF_LASTS_MS = 15 * MINUTE;
const BETWEEN_MS = { served: 5 * 60 * MINUTE, failed: 60 * MINUTE };

/** Whether the account's 5-hour window is known to be closed, and a turn is known to be free. */
export function wantsWarmUp(account: Account, evidence: Evidence, policy: Policy, now: number): boolean {
  const whole = (span: string) => evidence.readings.find(({ window, scope }) => window === span && !scope);
  const [short, weekly] = [whole(FIVE_HOUR), whole(WEEKLY)];
  const isClosed = short?.resetsAt === undefined ? short?.used === 0 : short.resetsAt + AFTER_RESET_MS <= now;
  const standing = standingOf(account, evidence, modelOf(CHEAPEST_MODEL), policy, now);
  if (!isClosed || !canServe(standing) || standing.readings.some(({ used = 0 }) => used >= WEEKLY_SPENT)) return false;
  if (evidence.overage?.available === false) return true;
  return weekly?.used !== undefined && now - weekly.at < PROOF_LASTS_MS;
}

const allows = ([last]: Attempt[], now: number) =>
  !last || now - last.at >= BETWEEN_MS[last.problem === null ? "served" : "failed"];

/** Sends the turn if it is wanted, at most once a window across all processes. Returns what happened, if anything did. */
export async function warmUp(monitor: Monitor, account: Account): Promise<string | undefined> {
  const { config, store, env, now } = monitor;
  const [evidence, at] = [store.facts.evidence(), now()];
  if (!wantsWarmUp(account, evidence.get(account.id) ?? NO_EVIDENCE, policyOf(config.pool), at)) return undefined;
  const seat = twinsOf(evidence, account.id);
  const claude = findClaude(config, env);
  if (!store.attempts.claim("warm-up", seat, at, (history) => allows(history, at))) return undefined;

  const launch = await clearLogin(monitor, account);
  const problem =
    launch.kind === "launch" ? (await probe(launch, CHEAPEST_MODEL, { ...monitor, claude }))?.text : launch.detail;
  if (problem === undefined) return `Opened ${account.id}'s next 5-hour window.`;
  store.attempts.fail("warm-up", account.id, at, "no answer");
  return `${account.id} could not be warmed up: ${problem}`;
}
