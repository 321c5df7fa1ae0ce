// How much work any router must refuse, even one that knows the future and moves conversations for nothing.
import type { Workload } from "../../schemas/workload.ts";
import { leastCosts } from "../../src/pool/simulate/calibrate.ts";
import { FIVE_HOURS, HOUR, WEEK } from "../../src/pool/simulate/seconds.ts";

/** With weekly limits alone, spending the quota that expires first is the best there is. */
function weeklyBound({ accounts, turns }: Workload, costs: number[]): number {
  const weeks = accounts.map(({ weekly, weeklyResetAt }) => ({ weekly, left: weekly, resetsAt: weeklyResetAt }));
  weeks.sort((a, b) => a.resetsAt - b.resetsAt);
  let refused = 0;
  for (const [index, { at }] of turns.entries()) {
    while (at >= weeks[0].resetsAt) {
      const { weekly, resetsAt } = weeks.shift()!;
      weeks.push({ weekly, left: weekly, resetsAt: resetsAt + WEEK });
    }
    let owed = costs[index];
    for (const week of weeks) {
      const paid = Math.min(owed, week.left);
      week.left -= paid;
      owed -= paid;
    }
    refused += owed;
  }
  return refused;
}

const LONGEST = 30 * HOUR;

/**
 * With 5-hour limits alone: a window opens only with a turn, so only so many can touch a stretch of time, and what the
 * stretch asks beyond them is refused. Stretches that do not overlap add up; this finds the worst set.
 */
function fiveHourBound({ accounts, turns }: Workload, costs: number[]): number {
  const capacity = accounts.reduce((sum, { fiveHour }) => sum + fiveHour, 0);
  const before = [0];
  for (const cost of costs) before.push(before.at(-1)! + cost);
  // For each turn, the first turn after a window that opens with it.
  let after = 0;
  const next = turns.map(({ at }) => {
    while (after < turns.length && turns[after].at < at + FIVE_HOURS) after += 1;
    return after;
  });

  const worst = new Float64Array(turns.length + 1);
  let opener = 0;
  for (let from = 0; from < turns.length; from += 1) {
    worst[from + 1] = Math.max(worst[from + 1], worst[from]);
    while (next[opener] <= from) opener += 1;
    for (let [to, windows] = [next[opener], 1]; ; [to, windows] = [next[to], windows + 1]) {
      worst[to] = Math.max(worst[to], worst[from] + before[to] - before[from] - windows * capacity);
      if (to === turns.length || turns[to].at > turns[from].at + LONGEST) break;
    }
  }
  return worst[turns.length];
}

/** As a share of all the work. Each window is given an average turn more, for the last turn that overruns it. */
export function lookAheadBound(workload: Workload): number {
  const costs = leastCosts(workload.turns);
  const total = costs.reduce((sum, cost) => sum + cost);
  const overrun = total / costs.length;
  const accounts = workload.accounts.map((a) => ({ ...a, fiveHour: a.fiveHour + overrun, weekly: a.weekly + overrun }));
  const roomier = { ...workload, accounts };
  return Math.max(weeklyBound(roomier, costs), fiveHourBound(roomier, costs)) / total;
}
