// What the past says about the work to come. The store and the simulator both build it with these functions.

export const HOUR_MS = 3_600_000;
const DAY_HOURS = 24;
export const WEEK_HOURS = 168;
export const REMEMBERED_HOURS = 4 * WEEK_HOURS;

/** A conversation that has had a turn this recently counts as running. */
export const BUSY_MS = 600_000;

/** The share of a usual week's turns that falls between two times. It passes 1 for more than a week. */
export type Rhythm = (from: number, to: number) => number;

export interface Demand {
  /** How many conversations are running on each account. */
  busy: ReadonlyMap<string, number>;
  rhythm: Rhythm;
}

export const NO_DEMAND: Demand = { busy: new Map(), rhythm: (from, to) => (to - from) / (WEEK_HOURS * HOUR_MS) };

export function busyAccounts(seats: Iterable<{ account: string }>): Map<string, number> {
  const busy = new Map<string, number>();
  for (const { account } of seats) busy.set(account, (busy.get(account) ?? 0) + 1);
  return busy;
}

export const hourOf = (time: number) => Math.floor(time / HOUR_MS);

/** The first hour of the day. A rhythm takes in whole days, so it is worked out once a day. */
export const dayOf = (time: number) => Math.floor(hourOf(time) / DAY_HOURS) * DAY_HOURS;

/** A few weeks are a thin sample, so each hour leans on the same hour of other days, and none is quite empty. */
const OTHER_DAYS = 0.3;
const FLOOR = 0.05;
const FLOOR_TURNS = 1;

/** The weekly rhythm of the four weeks before `today`, from the turns counted in each hour. */
export function rhythmOf(turns: ReadonlyMap<number, number>, today: number): Rhythm {
  const hours = [...turns.keys()].filter((hour) => hour >= today - REMEMBERED_HOURS && hour < today);
  if (hours.length === 0) return NO_DEMAND.rhythm;
  const first = dayOf(Math.min(...hours) * HOUR_MS);
  const meanAt = (slot: number, period: number) => {
    let [sum, count] = [0, 0];
    for (let hour = first + ((((slot - first) % period) + period) % period); hour < today; hour += period) {
      sum += turns.get(hour) ?? 0;
      count += 1;
    }
    return count > 0 ? sum / count : undefined;
  };
  const daily = Array.from({ length: DAY_HOURS }, (_, slot) => meanAt(slot, DAY_HOURS) ?? 0);
  const floor = FLOOR_TURNS + (FLOOR * daily.reduce((sum, mean) => sum + mean)) / DAY_HOURS;

  let total = 0;
  const slots = Array.from({ length: WEEK_HOURS }, (_, slot) => {
    const usual = daily[slot % DAY_HOURS] ?? 0;
    const weight = floor + OTHER_DAYS * usual + (1 - OTHER_DAYS) * (meanAt(slot, WEEK_HOURS) ?? usual);
    total += weight;
    return { before: total - weight, weight };
  });
  const elapsed = (time: number) => {
    const [hour, week] = [hourOf(time), Math.floor(hourOf(time) / WEEK_HOURS)];
    const { before = 0, weight = 0 } = slots[hour - week * WEEK_HOURS] ?? {};
    return week + (before + weight * (time / HOUR_MS - hour)) / total;
  };
  return (from, to) => elapsed(to) - elapsed(from);
}
