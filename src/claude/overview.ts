// The one report of accounts that `list`, the chat command, the status line and the dashboard show.
import type { Config } from "../../schemas/config/checked.ts";
import type { ProjectConfig } from "../../schemas/config/project.ts";
import type { AccountReport, Overview, StatusReport, WindowReport } from "../../schemas/output/overview.ts";
import { decide } from "../pool/decide.ts";
import { describeChoice, describeStanding, windowName } from "../pool/describe.ts";
import { type Evidence, FIVE_HOUR, type Identity, NO_EVIDENCE, WEEKLY } from "../pool/evidence.ts";
import { membersOf } from "../pool/members.ts";
import { modelOf } from "../pool/model.ts";
import { type Policy, policyOf } from "../pool/policy.ts";
import { isCurrent, type Standing, standingOf } from "../pool/standing.ts";
import type { Store } from "../pool/store/index.ts";
import { capacityOf } from "./capacity.ts";
import { usesToken } from "./files.ts";
import { inspect, skipsOf } from "./inspect.ts";
import { judgeLogin, recordedLapse } from "./login-state.ts";

/** No model's own cap binds this, so a status for it is that of the whole account. */
export const ANY_MODEL = "any model";

export interface Viewpoint {
  /** Statuses are for this model. */
  model?: string;
  /** The model of the next turn, where `model` is absent. */
  usualModel?: string;
  /** The pool shown is this project's accounts. */
  project?: ProjectConfig;
}

/** `max` with the tier `default_claude_max_20x` is `max 20x`. */
const planOf = (identity: Identity | undefined) =>
  identity?.plan && [identity.plan, ...(/\d+x$/.exec(identity.tier ?? "") ?? [])].join(" ");

export function statusOf(standing: Standing, now: number): StatusReport {
  const { status } = standing;
  const until = status.kind === "limited" || status.kind === "paid" ? status.until : undefined;
  return { kind: status.kind, text: describeStanding(standing, now), until };
}

/** The current readings. A limit that a choice honours shows as a full window, with the return time honoured. */
export function windowsOf(evidence: Evidence, policy: Policy, now: number): WindowReport[] {
  const windows = new Map<string, WindowReport>();
  const show = (fact: { window: string; scope?: string; at: number }, used?: number, resetsAt?: number) => {
    const { window, scope, at: readAt } = fact;
    const name = windowName(fact);
    windows.set(name, { window, scope, name, used, resetsAt, readAt });
  };
  for (const reading of evidence.readings) {
    if (isCurrent(reading, policy, now)) show(reading, reading.used, reading.resetsAt);
  }
  for (const refusal of evidence.refusals) {
    const alone = { ...NO_EVIDENCE, successes: evidence.successes, refusals: [refusal] };
    const { status } = standingOf({ id: "", enabled: true }, alone, modelOf(refusal.scope ?? ANY_MODEL), policy, now);
    const read = windows.get(windowName(refusal));
    const isLater = (until: number) => (read?.used ?? 0) < 1 || until > (read?.resetsAt ?? 0);
    if (status.kind === "limited" && isLater(status.until)) show(refusal, 1, status.until);
  }
  const rank = ({ window, scope }: WindowReport) => (scope ? 0 : [WEEKLY, FIVE_HOUR].indexOf(window) + 1);
  return [...windows.values()].sort((a, b) => rank(b) - rank(a));
}

/** Reads Claude Code's files and the store, and starts no process. Every status comes from the real choice. */
export async function readOverview(
  store: Store,
  config: Config,
  now: number,
  { model, usualModel, project }: Viewpoint = {},
): Promise<Overview> {
  const inspections = await inspect(store, config.accounts, now);
  const policy = policyOf(config.pool);
  const turn = { model: model ?? ANY_MODEL, mayDegrade: true, origin: "gateway" as const, skip: skipsOf(inspections) };
  const members = membersOf(config, project);
  const known = store.facts.evidence();
  // A folder that was signed out, or became a token's, no longer holds the seat on record.
  const identities = inspections.map(({ account, obstacle }) =>
    usesToken(account) || obstacle?.kind === "missing" ? undefined : known.get(account.id)?.identity,
  );

  const accounts = inspections.map(({ account, obstacle, stored }, index): AccountReport => {
    const evidence = known.get(account.id) ?? NO_EVIDENCE;
    const identity = identities[index];
    const missing = obstacle?.kind === "missing" ? obstacle.detail : undefined;
    const twins = config.accounts.filter((_, at) => identity && at !== index && identities[at]?.seat === identity.seat);
    const lapsesAt = stored ? stored.lapsesAt : recordedLapse(evidence);
    const readTimes = [...evidence.readings, ...evidence.refusals].map(({ at }) => at);
    return {
      id: account.id,
      label: account.label,
      folder: account.folder,
      email: identity?.email,
      organization: identity?.organization,
      plan: planOf(identity),
      pooled: members.includes(account),
      sameSeatAs: twins.map(({ id }) => id),
      login: { kind: account.login.kind, ...judgeLogin(evidence, stored, missing, now), lapsesAt },
      status: statusOf(decide(store, [account], policy, turn, now).standings[0] as Standing, now),
      windows: windowsOf(evidence, policy, now),
      readAt: readTimes.length > 0 ? Math.max(...readTimes) : undefined,
    };
  });

  const id = project?.name ?? config.pool?.id;
  if (id === undefined) return { at: now, accounts };
  const nextModel = model ?? usualModel;
  const choice = decide(store, members, policy, { ...turn, model: nextModel ?? ANY_MODEL }, now);
  const next = choice.kind === "serve" ? choice.account : undefined;
  const reason = describeChoice({ ...choice, standings: [] }, nextModel ?? ANY_MODEL, now);
  const capacity = capacityOf(
    accounts.filter(({ pooled }) => pooled),
    modelOf(turn.model),
  );
  return { at: now, accounts, pool: { id, strategy: policy.strategy, next, nextModel, reason, capacity } };
}
