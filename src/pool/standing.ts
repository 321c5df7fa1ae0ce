import {
  type Evidence,
  FIVE_HOUR,
  hasDrifted,
  isAhead,
  type LoginFailure,
  OVERAGE,
  type Overage,
  type Reading,
  type Refusal,
  standingLoginFailure,
} from "./evidence.ts";
import { binds, type Model, modelOf } from "./model.ts";
import type { Policy } from "./policy.ts";

/** How long a failed login is benched, and how long an exhausted pool waits before it re-tests a refusal. */
const RETEST_MS = 15 * 60_000;
const REFUSAL_WITHOUT_RESET_MS = 60 * 60_000;
/** Where a full window runs on into paid usage, a turn that starts above this may well end there. */
const BEFORE_PAYING = 0.95;

/** The part of an account that a choice needs. */
export interface Member {
  id: string;
  enabled: boolean;
  reserve?: number;
  planSize?: number;
}

/**
 * Where one account stands for one model. `ready` and `near` can serve from plan quota. `limited` has a `reserve` when
 * that, and not the provider, is what stops the turn.
 */
export type Status =
  | { kind: "ready" }
  | { kind: "near"; reading: Reading }
  | { kind: "paid"; until: number }
  | { kind: "limited"; by: Refusal | Reading; until: number; retestAt: number | undefined; reserve?: number }
  | { kind: "benched"; failure: LoginFailure; until: number }
  | { kind: "drifted" }
  | { kind: "disabled" }
  | { kind: "skipped"; detail: string };

export interface Standing {
  member: Member;
  status: Status;
  /** The readings that are current and bind the model. */
  readings: Reading[];
  /** The share of each window that this turn must leave. */
  reserve?: number;
}

export const canServe = ({ status }: Standing) => status.kind === "ready" || status.kind === "near";

export const expiryOf = (fact: Reading | { at: number; resetsAt?: number }, policy: Policy) =>
  fact.resetsAt ?? fact.at + policy.staleAfterMs;

/** A span counted from a time that is still to come is taken to be over, or a clock set back would stretch it. */
export const endOf = (start: number, span: number, now: number) => (isAhead(start, now) ? now - 1 : start + span);

/** A passed reset voids a reading; one with no reset lasts for `staleAfterMs`. */
export const isCurrent = (fact: Reading | Overage, policy: Policy, now: number) =>
  now < (fact.resetsAt ?? endOf(fact.at, policy.staleAfterMs, now));

export const thresholdFor = (reading: Reading, policy: Policy) =>
  policy.threshold === policy.weeklyThreshold || reading.window.includes("hour")
    ? policy.threshold
    : policy.weeklyThreshold;

function isNear(reading: Reading, policy: Policy, mayPay: boolean): boolean {
  const threshold = Math.min(thresholdFor(reading, policy), mayPay ? BEFORE_PAYING : 1);
  // A weekly warning can come at 30%, so only a 5-hour warning counts without a number.
  if (reading.used === undefined) return reading.warning === true && reading.window === FIVE_HOUR && threshold < 1;
  return reading.used >= threshold;
}

const servedSince = ({ successes }: Evidence, { at, scope }: Refusal | Reading) =>
  successes.some((success) => success.at > at && (scope === undefined || binds(scope, modelOf(success.model))));

function quotaStatus(evidence: Evidence, readings: Reading[], model: Model, policy: Policy, now: number): Status {
  const { overage } = evidence;
  let limit: Refusal | Reading | undefined;
  let until = now;
  let seenAt = Number.NEGATIVE_INFINITY;
  for (const refusal of evidence.refusals) {
    const end = refusal.resetsAt ?? endOf(refusal.at, REFUSAL_WITHOUT_RESET_MS, now);
    if (end <= now || !binds(refusal.scope, model) || servedSince(evidence, refusal)) continue;
    seenAt = Math.max(seenAt, refusal.at);
    if (end > until) [limit, until] = [refusal, end];
  }
  const refused = limit !== undefined;

  let near: Reading | undefined;
  for (const reading of readings) {
    if (isNear(reading, policy, overage?.available === true) && (reading.used ?? 0) >= (near?.used ?? 0))
      near = reading;
    if (reading.window === OVERAGE || (reading.used ?? 0) < 1) continue;
    // An account that has served since, and cannot have charged for it, was not quite full.
    if (overage?.available === false && servedSince(evidence, reading)) continue;
    seenAt = Math.max(seenAt, reading.at);
    if (expiryOf(reading, policy) > until) [limit, until] = [reading, expiryOf(reading, policy)];
  }

  const isPaying = overage?.inUse && binds(overage.scope, model) && isCurrent(overage, policy, now);
  if (isPaying) until = Math.max(until, expiryOf(overage, policy));

  if (limit && !refused && overage?.available) return { kind: "paid", until };
  if (limit) {
    // A re-test must not be the turn that starts paid usage.
    const isFree = refused || overage?.available === false;
    return { kind: "limited", by: limit, until, retestAt: isFree ? endOf(seenAt, RETEST_MS, now) : undefined };
  }
  if (isPaying) return { kind: "paid", until };
  return near ? { kind: "near", reading: near } : { kind: "ready" };
}

function loginStatus(member: Member, evidence: Evidence, now: number): Status | undefined {
  if (!member.enabled) return { kind: "disabled" };
  if (hasDrifted(evidence)) return { kind: "drifted" };
  const failure = standingLoginFailure(evidence);
  if (!failure || now >= endOf(failure.at, RETEST_MS, now) || (evidence.signIn && evidence.signIn.at > failure.at))
    return undefined;
  return { kind: "benched", failure, until: failure.at + RETEST_MS };
}

export function standingOf(member: Member, evidence: Evidence, model: Model, policy: Policy, now: number): Standing {
  const readings = evidence.readings.filter(
    (reading) =>
      binds(reading.scope, model) &&
      isCurrent(reading, policy, now) &&
      (reading.window !== OVERAGE || policy.rotateOnOverage),
  );
  const status = loginStatus(member, evidence, now) ?? quotaStatus(evidence, readings, model, policy, now);
  return { member, status, readings };
}
