import type { Account } from "../../schemas/config/checked.ts";
import { messageOf } from "../../schemas/fault.ts";
import type { Refresh } from "../../schemas/output/usage.ts";
import { findClaude } from "../claude/executable.ts";
import { usesToken } from "../claude/files.ts";
import { askUsage } from "../claude/usage.ts";
import { when } from "../pool/describe.ts";
import { type Evidence, type Fact, FIVE_HOUR, NO_EVIDENCE, twinsOf } from "../pool/evidence.ts";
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

  const launch = await clearLogin(monitor, account);
  if (launch.kind !== "launch") return skipped(launch.detail);
  const claude = findClaude(config, env);
  const seat = twinsOf(store.facts.evidence(), account.id);
  const at = now();
  if (!store.attempts.claim("poll", seat, at, (history) => at >= nextPollAt(history, intervalMs))) {
    return skipped(`its next poll is allowed ${when(nextPollAt(store.attempts.latest("poll", seat), intervalMs), at)}`);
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
  for (const account of accounts) {
    const result = await poll(monitor, account, intervalMs).catch((error) => ({
      outcome: "failed" as const,
      detail: messageOf(error),
    }));
    results.push({ account: account.id, ...result });
  }
  return results;
}
