// How much work any router must refuse, even one that knows the future and moves conversations for nothing.
//
// Cap each week of each account in one of two ways: by its weekly quota, or by its 5-hour windows, of which only so many
// can touch a stretch of time, since a window opens with a turn. The work in some stretches that do not overlap, less
// those caps, cannot be served. Every such choice of caps and stretches gives a bound, and this finds the highest.
import type { Workload } from "../../schemas/workload.ts";
import { leastCosts } from "../../src/pool/simulate/calibrate.ts";
import { FIVE_HOURS, HOUR, WEEK } from "../../src/pool/simulate/seconds.ts";

const LONGEST_STRETCH = 30 * HOUR;

/** Element n is the sum of the first n values. */
function runningTotals(values: readonly number[]): Float64Array {
  const totals = new Float64Array(values.length + 1);
  for (const [index, value] of values.entries()) totals[index + 1] = totals[index] + value;
  return totals;
}

/** For each turn, the first turn after a window that opens with it. */
function afterWindows(turns: Workload["turns"]): number[] {
  let after = 0;
  return turns.map(({ at }) => {
    while (after < turns.length && turns[after].at < at + FIVE_HOURS) after += 1;
    return after;
  });
}

/** As a share of all the work. Each window is given an average turn more, for the last turn that overruns it. */
export function lookAheadBound({ accounts, turns }: Workload): number {
  const work = runningTotals(leastCosts(turns));
  const overrun = work[turns.length] / turns.length;
  const next = afterWindows(turns);
  const startsWeek = accounts.map(({ weeklyResetAt }) => {
    const weeks = turns.map(({ at }) => Math.floor((at - weeklyResetAt) / WEEK));
    return weeks.map((week, index) => week !== weeks[index - 1]);
  });

  // A state's number has a bit set for each account that is capped by the week.
  const states = Array.from({ length: 2 ** accounts.length }, (_, state) => {
    const sum = (bit: number, part: (index: number) => number) =>
      accounts.reduce((total, _, index) => total + (((state >> index) & 1) === bit ? part(index) : 0), 0);
    const granted = (turn: number) =>
      sum(1, (index) => (startsWeek[index][turn] ? accounts[index].weekly + overrun : 0));
    return {
      window: sum(0, (index) => accounts[index].fiveHour + overrun),
      weekly: runningTotals(turns.map((_, turn) => granted(turn))),
      worst: new Float64Array(turns.length + 1).fill(Number.NEGATIVE_INFINITY, 1),
    };
  });

  let opener = 0;
  for (let from = 0; from < turns.length; from += 1) {
    for (const [index, starts] of startsWeek.entries()) {
      if (!starts[from]) continue;
      for (const [state, { worst }] of states.entries()) {
        worst[from] = Math.max(worst[from], states[state ^ (1 << index)].worst[from]);
      }
    }
    while (next[opener] <= from) opener += 1;
    for (const { window, weekly, worst } of states) {
      const base = worst[from] + weekly[from];
      worst[from + 1] = Math.max(worst[from + 1], base - weekly[from + 1]);
      for (let to = next[opener], windows = 1; ; to = next[to], windows += 1) {
        worst[to] = Math.max(worst[to], base + work[to] - work[from] - windows * window - weekly[to]);
        if (to === turns.length || turns[to].at > turns[from].at + LONGEST_STRETCH) break;
      }
    }
  }
  return Math.max(...states.map(({ worst }) => worst[turns.length])) / work[turns.length];
}
