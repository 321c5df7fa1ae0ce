import type { Account, Config } from "../../schemas/config/checked.ts";
import { monitorSettings } from "../../schemas/config/monitor.ts";
import type { Alert } from "../../schemas/output/usage.ts";
import { ANY_MODEL } from "../claude/overview.ts";
import { describeStanding, percent, when, windowName } from "../pool/describe.ts";
import { deadLogin, type Evidence, hasDrifted, NO_EVIDENCE, OVERAGE, oneOfEachSeat } from "../pool/evidence.ts";
import { modelOf } from "../pool/model.ts";
import { type Policy, policyOf } from "../pool/policy.ts";
import { isCurrent, type Status, standingOf } from "../pool/standing.ts";
import { poolAlerts, scopesOf } from "./pool-alerts.ts";

const LAPSE_WARNING_MS = 3 * 86_400_000;

interface View {
  account: Account;
  evidence: Evidence;
  policy: Policy;
  now: number;
}

function alertOf({ account, now }: View, kind: Alert["kind"], what: string | Status, part = ""): Alert {
  const said = typeof what === "string" ? what : describeStanding({ member: account, status: what, readings: [] }, now);
  return { key: `${kind}:${account.id}:${part}`, kind, account: account.id, text: `${account.id} ${said}.` };
}

/** A dead login's alert outlasts the bench, so that each re-test does not raise it again. */
function loginAlerts(view: View): Alert[] {
  const { account, evidence, now } = view;
  if (hasDrifted(evidence)) return [alertOf(view, "dead-login", { kind: "drifted" })];
  const failure = deadLogin(evidence);
  if (failure) return [alertOf(view, "dead-login", { kind: "benched", failure, until: now })];
  const { at = 0, expiresAt } = evidence.loginExpiry ?? {};
  if (!expiresAt || expiresAt - now > LAPSE_WARNING_MS || (evidence.signIn?.at ?? 0) > at) return [];
  const state = expiresAt > now ? `lapses ${when(expiresAt, now)}` : "has lapsed";
  return [alertOf(view, "login-lapsing", `has a login that ${state}; run \`multi-clawd login ${account.id}\``)];
}

/** A window that fills and then refuses is one alert, not two. */
function quotaAlerts(view: View, threshold: number): Alert[] {
  const { account, evidence, policy, now } = view;
  const alerts: Alert[] = [];
  for (const reading of evidence.readings) {
    const { used, window, resetsAt } = reading;
    if (used === undefined || used < threshold || !isCurrent(reading, policy, now)) continue;
    if (window === OVERAGE && !evidence.overage?.inUse) continue;
    const reset = resetsAt ? `; it resets ${when(resetsAt, now)}` : "";
    const name = windowName(reading);
    alerts.push(alertOf(view, "usage", `has used ${percent(used)} of its ${name} window${reset}`, name));
  }
  const quotaOnly = { ...evidence, loginFailure: undefined };
  for (const scope of [ANY_MODEL, ...scopesOf(evidence)]) {
    const { status } = standingOf(account, quotaOnly, modelOf(scope), policy, now);
    if (status.kind === "limited") alerts.push(alertOf(view, "usage", status, windowName(status.by)));
    if (status.kind === "paid" && evidence.overage?.inUse) alerts.push(alertOf(view, "paid-overage", status));
  }
  return alerts;
}

/** The alerts that are true now, the gravest first. Pure. An alert keeps its key for as long as it stays true. */
export function currentAlerts(config: Config, evidence: ReadonlyMap<string, Evidence>, now: number): Alert[] {
  const policy = policyOf(config.pool);
  const accounts = config.accounts.filter(({ enabled }) => enabled);
  const viewOf = (account: Account) => ({ account, evidence: evidence.get(account.id) ?? NO_EVIDENCE, policy, now });
  const { alertThreshold } = monitorSettings(config);
  const alerts = [
    ...poolAlerts(config, evidence, now),
    ...accounts.flatMap((account) => loginAlerts(viewOf(account))),
    ...oneOfEachSeat(evidence, accounts).flatMap((account) => quotaAlerts(viewOf(account), alertThreshold)),
  ];
  return [...new Map(alerts.map((alert) => [alert.key, alert])).values()];
}
