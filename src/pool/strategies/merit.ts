// How good a place each account is for a conversation with no cache to lose. A merit is a sum of logarithms, so 0.7 more
// is twice as good. The weights were fitted on simulated workloads; docs/strategies.md has the method.
import { type Demand, HOUR_MS, WEEK_HOURS } from "../demand.ts";
import { twinsOf } from "../evidence.ts";
import { planSizes, WINDOWS_A_WEEK } from "../plan.ts";
import type { Standing } from "../standing.ts";
import { gaugeOf } from "./gauge.ts";
import type { Options } from "./strategy.ts";

const WINDOW_MS = 5 * HOUR_MS;

export const FACTORS = ["weekly", "room", "size", "quiet", "timing"] as const;
export type Factor = (typeof FACTORS)[number];

/** An account as this turn may use it. */
interface Place {
  standing: Standing;
  /** Its plan, as a multiple of the candidates' mean. */
  size: number;
  /** Running conversations. */
  busy: number;
  /** Shares of each window that are left. */
  room: number;
  weekly: number;
  weeklyResetsAt: number | undefined;
  /** The share of the 5-hour window that is still to run. Undefined until a turn opens it. */
  toRun: number | undefined;
}

export type Rated = Place & { merits: Record<Factor, number>; merit: number };

function placesOf(candidates: readonly Standing[], { busy }: Demand, { evidence, policy, now }: Options): Place[] {
  const members = candidates.map(({ member }) => member);
  const sizeOf = planSizes(members, evidence);
  const meanSize = members.reduce((sum, member) => sum + sizeOf(member), 0) / members.length;
  const running = new Map<string, number>();
  for (const [account, count] of busy) {
    for (const twin of twinsOf(evidence, account)) running.set(twin, (running.get(twin) ?? 0) + count);
  }
  return candidates.map((standing) => {
    const { member, status, reserve = 0 } = standing;
    const gauge = gaugeOf(standing);
    const left = (used: number, threshold: number) =>
      Math.max(0, Math.min(1 - reserve, status.kind === "ready" ? threshold : 1) - used);
    const count = running.get(member.id) ?? 0;
    // A running conversation has opened the window, even if no reading says so yet.
    const closesAt = gauge.fiveHourResetsAt ?? (count > 0 || gauge.fiveHour > 0 ? now + WINDOW_MS : undefined);
    return {
      standing,
      size: sizeOf(member) / meanSize,
      busy: count,
      room: left(gauge.fiveHour, policy.threshold),
      weekly: left(gauge.weekly, policy.weeklyThreshold),
      weeklyResetsAt: gauge.weeklyResetsAt,
      toRun: closesAt === undefined ? undefined : Math.min(1, (closesAt - now) / WINDOW_MS),
    };
  });
}

/**
 * The merit of opening one more 5-hour window now. Windows that open together run dry together, so a window is held
 * back while others are young and roomy, and while most of the day's usual work lies beyond its reset.
 */
function meritOfOpening(places: readonly Place[], { rhythm }: Demand, now: number): number {
  // 1 is a tenth of a usual week, or about half an office day.
  const workFrom = (start: number) => Math.min(1.5, 10 * rhythm(start, start + WINDOW_MS));
  let others = 0;
  for (const { size, room, toRun } of places) {
    if (toRun !== undefined) others += size * (2.6 - 2.7 * room - 7.3 * toRun);
  }
  return 0.7 + 1.4 * workFrom(now) - 1.8 * workFrom(now + WINDOW_MS) ** 2 + others / places.length;
}

/** The candidates, the best first; equals keep their order. */
export function rate(candidates: readonly Standing[], demand: Demand, options: Options): Rated[] {
  const { now } = options;
  const places = placesOf(candidates, demand, options);
  const opening = meritOfOpening(places, demand, now);
  const rated = places.map((place) => {
    const { size, busy, room, weekly, weeklyResetsAt = now + WEEK_HOURS * HOUR_MS, toRun } = place;
    const workToCome = demand.rhythm(now, weeklyResetsAt);
    const surplus = Math.log(weekly + 0.001) - 0.85 * Math.log(workToCome + 0.016);
    const merits = {
      weekly: surplus + 0.75 * Math.min(2, weekly / (workToCome + 0.01)),
      room: 1.9 * Math.log(Math.min(room, WINDOWS_A_WEEK * weekly) + 0.004),
      size: 0.3 * Math.log(size),
      quiet: (-0.3 * busy) / size,
      timing: toRun === undefined ? opening + 0.5 * surplus : -2.5 * toRun,
    };
    return Object.assign(place, { merits, merit: FACTORS.reduce((sum, factor) => sum + merits[factor], 0) });
  });
  return rated.sort((a, b) => b.merit - a.merit);
}
