import type { Account, Config } from "../../schemas/config/checked.ts";
import type { UsageReport } from "../../schemas/output/usage.ts";
import { ANY_MODEL, statusOf, windowsOf } from "../claude/overview.ts";
import { deadLogin, FIVE_HOUR, NO_EVIDENCE, OVERAGE, oneOfEachSeat, WEEKLY } from "../pool/evidence.ts";
import { forecastPool, forecastWindow } from "../pool/forecast.ts";
import { membersOf } from "../pool/members.ts";
import { modelOf } from "../pool/model.ts";
import { planSizes } from "../pool/plan.ts";
import { policyOf } from "../pool/policy.ts";
import { standingOf } from "../pool/standing.ts";
import type { Store } from "../pool/store/index.ts";
import { currentAlerts } from "./alerts.ts";

type AccountUsage = UsageReport["accounts"][number];

function earliest(trends: readonly { runsOutAt?: number }[]): number | undefined {
  const times = trends.flatMap(({ runsOutAt }) => runsOutAt ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}

function accountUsage(store: Store, config: Config, account: Account, now: number): AccountUsage {
  const policy = policyOf(config.pool);
  const evidence = store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
  const windows = windowsOf(evidence, policy, now).map((window) => ({
    ...window,
    ...forecastWindow(window, (time) => store.samples.around(account.id, window, time), now),
  }));
  const [poll] = store.attempts.latest("poll", [account.id]);
  return {
    id: account.id,
    status: statusOf(standingOf(account, evidence, modelOf(ANY_MODEL), policy, now), now),
    windows,
    runsOutAt: earliest(windows.filter(({ scope, window }) => !scope && window !== OVERAGE)),
    pollProblem: (poll && windows.every(({ readAt }) => readAt < poll.at) && poll.problem) || undefined,
  };
}

function poolUsage(store: Store, config: Config, accounts: AccountUsage[], now: number): UsageReport["pool"] {
  if (!config.pool) return undefined;
  const evidence = store.facts.evidence();
  const of = (id: string) => evidence.get(id) ?? NO_EVIDENCE;
  const members = membersOf(config);
  const pooled = new Set(members.map(({ id }) => id));
  const working = accounts.filter(
    ({ id, status }) => pooled.has(id) && !["disabled", "drifted"].includes(status.kind) && !deadLogin(of(id)),
  );
  const seats = oneOfEachSeat(evidence, working);
  const read = seats.filter(({ id, windows }) => windows.length > 0 || of(id).readings.length > 0);
  const sizeOf = planSizes(members, evidence);
  const shares = read.map(({ id, status, windows }) => ({ size: sizeOf({ id }), backAt: status.until, windows }));
  const windows = read.length > 0 ? [FIVE_HOUR, WEEKLY].map((window) => forecastPool(shares, window, now)) : [];
  const unread = seats.filter((seat) => !read.includes(seat)).map(({ id }) => id);
  return { id: config.pool.id, windows, runsOutAt: earliest(windows), unread };
}

/** Every account's figures with their forecast, the pool's, and the alerts. Reads only the store. */
export function readOutlook(store: Store, config: Config, now: number): UsageReport {
  const accounts = config.accounts.map((account) => accountUsage(store, config, account, now));
  const pool = poolUsage(store, config, accounts, now);
  return { at: now, accounts, pool, alerts: currentAlerts(config, store.facts.evidence(), now) };
}
