import type { AccountView, History } from "../../../schemas/dashboard.ts";
import { leftOf } from "./words.ts";

const HOUR = 3_600_000;

type Points = (number | null)[];

export interface Line {
  account: string;
  /** Percent left, at each of the chart's times. */
  past: Points;
  forecast: Points;
}

/** Each account's history, then its forecast in a straight line to where it runs out or resets. */
export function linesOf(history: History, accounts: readonly AccountView[], aheadMs: number, now: number) {
  const pastTimes = history.times.filter((time) => time < now);
  const courses = accounts.map(({ id, windows }) => {
    const own = windows.find(({ window, scope }) => window === history.window && !scope);
    const end = own?.perHour === undefined ? now : Math.min(own.runsOutAt ?? own.resetsAt ?? now, now + aheadMs);
    return { id, own, end };
  });
  const comingTimes = [...new Set([now, now + aheadMs, ...courses.map(({ end }) => Math.max(now, end))])];
  comingTimes.sort((a, b) => a - b);
  const percentLeft = (used: number | null | undefined) => (typeof used === "number" ? leftOf(used) * 100 : null);

  const lines = courses.map(({ id, own, end }): Line => {
    const { used, perHour = 0, runsOutAt } = own ?? {};
    const usedAt = (time: number) => {
      if (used === undefined || time > end || end <= now) return null;
      return used + (time - now) * (runsOutAt ? (1 - used) / (runsOutAt - now) : perHour / HOUR);
    };
    const past = pastTimes.map((_, step) => history.used[id]?.[step]);
    return {
      account: id,
      past: [...past, ...comingTimes.map((time) => (time === now ? used : null))].map(percentLeft),
      forecast: [...pastTimes.map(() => null), ...comingTimes.map(usedAt)].map(percentLeft),
    };
  });
  return {
    times: [...pastTimes, ...comingTimes],
    lines: lines.filter(({ past }) => past.some((left) => left !== null)),
  };
}
