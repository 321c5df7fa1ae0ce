// Small pools for the choice function, which is pure and so needs no home.
import type { PoolConfig } from "../../schemas/config/pool.ts";
import { choose, type Request, type Situation } from "../../src/pool/choose.ts";
import type { Demand } from "../../src/pool/demand.ts";
import { type Fact, FIVE_HOUR, gatherAll, type Reading, type Refusal, WEEKLY } from "../../src/pool/evidence.ts";
import { policyOf } from "../../src/pool/policy.ts";
import type { Member } from "../../src/pool/standing.ts";
import type { Seat } from "../../src/pool/strategies/strategy.ts";

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** A Monday, at 10:00 UTC. */
export const NOW = Date.UTC(2026, 10, 2, 10);
export const [OPUS, FABLE, SONNET] = ["claude-opus-5", "claude-fable-5", "claude-sonnet-5"];

export function reading(window: string, percent: number, fields: Partial<Reading> = {}): Reading {
  const resetsAt = NOW + (window === FIVE_HOUR ? 2 * HOUR : 3 * DAY);
  return { kind: "reading", at: NOW - MINUTE, window, used: percent / 100, resetsAt, ...fields };
}

export const used = (fiveHour: number, weekly: number) => [reading(FIVE_HOUR, fiveHour), reading(WEEKLY, weekly)];

export function refusal(fields: Partial<Refusal> = {}): Refusal {
  return { kind: "refusal", at: NOW, window: FIVE_HOUR, resetsAt: NOW + 2 * HOUR, ...fields };
}

export const success = (at: number, model = "opus-5"): Fact => ({ kind: "success", at, model });
export const overage = (available: boolean): Fact => ({ kind: "overage", at: NOW - MINUTE, available, inUse: false });
export const identity = (seat: string, tier?: string): Fact => ({ kind: "identity", at: 0, seat, tier });

export const seatOn = (account: string, { since = NOW - DAY, lastAt = NOW - MINUTE } = {}) => ({
  account,
  since,
  lastAt,
});

export interface Setting extends Partial<Request> {
  pool?: PoolConfig;
  members?: Record<string, Partial<Member>>;
  seat?: Seat;
  demand?: Demand;
  now?: number;
}

export type Known = Record<string, readonly Fact[]>;

export function situationOf(known: Known, setting: Setting = {}): Situation {
  const { pool, members, seat, demand, now = NOW, ...request } = setting;
  return {
    members: Object.keys(known).map((id) => ({ id, enabled: true, ...members?.[id] })),
    evidence: gatherAll(new Map(Object.entries(known))),
    policy: policyOf(pool),
    request: { model: OPUS, origin: "gateway", ...request },
    seatFor: () => seat,
    demand: demand && (() => demand),
    now,
  };
}

export const choiceOf = (known: Known, setting?: Setting) => choose(situationOf(known, setting));

/** The account that is chosen, or `none`. */
export function chosen(known: Known, setting?: Setting): string {
  const choice = choiceOf(known, setting);
  return choice.kind === "serve" ? choice.account : "none";
}
