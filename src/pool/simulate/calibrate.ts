import type { Workload } from "../../../schemas/workload.ts";
import { type Evidence, WEEKLY } from "../evidence.ts";
import { planSizes, WINDOWS_A_WEEK } from "../plan.ts";
import type { Member } from "../standing.ts";
import { HOUR, WEEK } from "./seconds.ts";

const USUAL_LOAD = 0.8;
/** Readings come in whole percent, so lower ones are too coarse to scale by. */
const LEAST_USED = 0.05;

type Turns = Workload["turns"];

/** What each of these turns, in order of time, costs if its conversation never moves. */
export function leastCosts(turns: Turns): number[] {
  const lastAt = new Map<string, number>();
  return turns.map(({ at, session, warmCost, coldCost }) => {
    const isWarm = at - (lastAt.get(session) ?? Number.NEGATIVE_INFINITY) < HOUR;
    lastAt.set(session, at);
    return isWarm ? warmCost : coldCost;
  });
}

export interface History {
  members: readonly Member[];
  evidence: ReadonlyMap<string, Evidence>;
  turns: Turns;
  /** The epoch milliseconds at which the turns' clock starts. */
  start: number;
  /** The user's own figure for how full a week is. */
  load?: number;
}

/** Sizes the user's accounts in the unit of their turns. `basis` says how, as a sentence. */
export function calibrate({ members, evidence, turns, start, load }: History) {
  const costs = leastCosts(turns);
  const workIn = (from: number, to: number) =>
    turns.reduce((sum, { at }, index) => (at >= from && at <= to ? sum + (costs[index] ?? 0) : sum), 0);
  const sizeOf = planSizes(members, evidence);
  const plans = members.map((member, index) => {
    const reading = evidence.get(member.id)?.readings.find(({ window, scope }) => window === WEEKLY && !scope);
    const resetAt = reading?.resetsAt === undefined ? undefined : (reading.resetsAt - start) / 1000;
    const work = reading && resetAt !== undefined ? workIn(resetAt - WEEK, (reading.at - start) / 1000) : 0;
    const used = reading?.used;
    const size = sizeOf(member);
    // The account's share of the work done in its own window, for each unit of weekly quota that a plan size is worth.
    const share = used === 0 ? 0 : used !== undefined && work > 0 ? (size * used) / work : Number.NaN;
    return { id: member.id, size, used, share, resetAt: resetAt ?? (WEEK * (index + 1)) / members.length };
  });

  const sum = (part: (plan: (typeof plans)[number]) => number) => plans.reduce((total, plan) => total + part(plan), 0);
  const shares = sum(({ share }) => share);
  const isRead = load === undefined && shares > 0 && plans.some(({ used = 0 }) => used >= LEAST_USED);
  const weeks = Math.max(1, (turns.at(-1)?.at ?? 0) / WEEK);
  const assumed = load ?? USUAL_LOAD;
  const weeklyWork = costs.reduce((total, cost) => total + cost, 0) / weeks;
  const unit = isRead ? 1 / shares : Math.max(1, weeklyWork) / assumed / sum(({ size }) => size);

  const accounts = plans.map(({ id, size, resetAt }) => ({
    id,
    fiveHour: (size * unit) / WINDOWS_A_WEEK,
    weekly: size * unit,
    weeklyResetAt: ((resetAt % WEEK) + WEEK) % WEEK,
  }));
  const guess = `An average week is taken to use ${Math.round(assumed * 100)}% of the pool's weekly quota`;
  const basis = isRead
    ? "Quota is scaled so that these transcripts explain each account's latest weekly reading; work done elsewhere makes it look smaller than it is."
    : `${guess}${load === undefined ? ", since the weekly readings are too few to measure it; set it with --load" : ""}.`;
  return { accounts, basis };
}
