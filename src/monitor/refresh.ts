import type { Account } from "../../schemas/config/checked.ts";
import { messageOf } from "../../schemas/fault.ts";
import type { Refresh } from "../../schemas/output/usage.ts";
import { findClaude } from "../claude/executable.ts";
import { usesToken } from "../claude/files.ts";
import { prepareLaunch } from "../claude/launch.ts";
import { CHEAPEST_MODEL, PROBE_SETTINGS, probe } from "../claude/probe.ts";
import { askUsage } from "../claude/usage.ts";
import { when } from "../pool/describe.ts";
import { type Evidence, type Fact, FIVE_HOUR, NO_EVIDENCE, twinsOf } from "../pool/evidence.ts";
import { modelOf } from "../pool/model.ts";
import { policyOf } from "../pool/policy.ts";
import { standingOf } from "../pool/standing.ts";
import type { Attempt } from "../pool/store/attempts.ts";
import { nextPollAt } from "./budget.ts";
import { clearLogin } from "./logins.ts";
import type { Monitor } from "./monitor.ts";

/** Usage does not say whether paid overage is in use, so it must not deny what a turn has shown. */
const deniesPaying = (fact: Fact, { overage }: Evidence) => fact.kind === "overage" && fact.available && overage?.inUse;

async function poll(monitor: Monitor, account: Account, intervalMs?: number): Promise<Omit<Refresh, "account">> {
  const { config, store, env, now } = monitor;
  const evidence = () => store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  const skipped = (detail: string) => ({ outcome: "skipped" as const, detail });
  if (usesToken(account)) return skipped("a setup token cannot be polled; `multi-clawd usage --probe` reads it");
  const readAt = evidence().readings.find(({ window, scope }) => window === FIVE_HOUR && !scope)?.at ?? 0;
  if (intervalMs && Math.abs(now() - readAt) < intervalMs) return skipped("its reading is recent");

  // Failures from before a new sign-in still count against the hour, but are no reason to back off.
  const signedInAt = evidence().signIn?.at ?? 0;
  const allowedAt = (history: Attempt[]) =>
    nextPollAt(
      history.map(({ at, problem }) => ({ at, problem: at < signedInAt ? null : problem })),
      intervalMs,
    );
  const history = store.attempts.latest("poll", twinsOf(store.facts.evidence(), account.id));
  const tooSoon = (history[0]?.at ?? 0) <= now() && now() < allowedAt(history);
  if (tooSoon) return skipped(`its next poll is allowed ${when(allowedAt(history), now())}`);

  const launch = await clearLogin(monitor, account);
  if (launch.kind !== "launch") return skipped(launch.detail);
  const claude = findClaude(config, env);
  const seat = twinsOf(store.facts.evidence(), account.id);
  const at = now();
  if (!store.attempts.claim("poll", seat, at, (latest) => at >= allowedAt(latest))) {
    return skipped("its seat has just been polled");
  }

  const { facts, problem } = await askUsage(launch, { ...monitor, claude });
  store.facts.record(
    account.id,
    facts.filter((fact) => !deniesPaying(fact, evidence())),
  );
  if (!problem) return { outcome: "read" };
  store.attempts.fail("poll", account.id, at, problem);
  // A refused refresh leaves the login blank, which this notes.
  const after = await clearLogin(monitor, account);
  return { outcome: "failed", detail: after.kind === "launch" ? problem : after.detail };
}

/**
 * Polls stored logins, one after another, within the budget that all processes share. With `intervalMs`, only those whose
 * reading is older than that. Never throws.
 */
export async function refreshUsage(
  monitor: Monitor,
  accounts: readonly Account[],
  { intervalMs }: { intervalMs?: number } = {},
): Promise<Refresh[]> {
  const results: Refresh[] = [];
  monitor.store.facts.forgetFuture(monitor.now());
  for (const account of accounts) {
    const result = await poll(monitor, account, intervalMs).catch((error) => ({
      outcome: "failed" as const,
      detail: messageOf(error),
    }));
    results.push({ account: account.id, ...result });
  }
  return results;
}

/** Reads a setup-token account, which cannot be polled, with one tiny turn. A refusal is a reading too. */
export async function probeUsage(monitor: Monitor, account: Account, { mayPay = false } = {}): Promise<Refresh> {
  const { config, store, env, resolveRef, now } = monitor;
  const result = (outcome: Refresh["outcome"], detail?: string) => ({ account: account.id, outcome, detail });
  const model = account.defaultModel ?? config.pool?.defaultModel ?? CHEAPEST_MODEL;
  const evidence = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  const { status } = standingOf(account, evidence, modelOf(model), policyOf(config.pool), now());
  if (status.kind === "paid" && !mayPay) return result("skipped", "the turn would be paid for; name it to probe it");
  const launch = await prepareLaunch(account, { settings: PROBE_SETTINGS, resolveRef });
  if (launch.kind !== "launch") return result("failed", launch.detail);
  const failure = await probe(launch, model, { ...monitor, claude: findClaude(config, env) });
  return !failure || failure.kind === "limit" ? result("read") : result("failed", failure.text);
}
