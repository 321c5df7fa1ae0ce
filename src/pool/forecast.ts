// Where usage is heading if the recent rate holds. Pure.
import type { WindowReport } from "../../schemas/output/overview.ts";
import type { PoolUsage, Trend, WindowUsage } from "../../schemas/output/usage.ts";
import { FIVE_HOUR, WEEKLY } from "./evidence.ts";
import type { Sample } from "./store/samples.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** A window's length, the stretch over which its rate is measured, and the least stretch that gives a rate at all. */
const SPANS = new Map([
  [FIVE_HOUR, { length: 5 * HOUR, lookBack: HOUR, least: 10 * MINUTE }],
  [WEEKLY, { length: 168 * HOUR, lookBack: 24 * HOUR, least: 3 * HOUR }],
]);

/** Every turn leaves a reading, so once one is this old the account counts as having been idle since. */
const IDLE_AFTER_MS = 10 * MINUTE;

type Point = Pick<Sample, "at" | "used">;

function usedAt(points: readonly Point[], time: number): number {
  const before = points.findLast(({ at }) => at <= time);
  const after = points.find(({ at }) => at > time);
  if (!before || !after) return before?.used ?? 0;
  return before.used + ((after.used - before.used) * (time - before.at)) / (after.at - before.at);
}

/**
 * `samplesAround` gives the samples on either side of a time, the oldest first. With none, the rate is the mean since the
 * window opened, when nothing was used.
 */
export function forecastWindow(
  { window, used, readAt, resetsAt }: Pick<WindowReport, "window" | "used" | "readAt" | "resetsAt">,
  samplesAround: (time: number) => readonly Sample[],
  now: number,
): Trend {
  if (used === undefined) return {};
  const known = used >= 1 ? { runsOutAt: now } : {};
  const span = SPANS.get(window);
  if (!span || resetsAt === undefined) return known;
  const openedAt = resetsAt - span.length;
  const end = Math.max(readAt, now - IDLE_AFTER_MS);
  const start = Math.max(openedAt, end - span.lookBack);
  if (end - start < span.least) return known;

  const own = samplesAround(start).filter(({ at }) => at > openedAt && at < readAt);
  const points = [{ at: openedAt, used: 0 }, ...own, { at: readAt, used }];
  const rate = Math.max(0, used - usedAt(points, start)) / (end - start);
  const fullAt = used >= 1 ? now : Math.max(now, Math.round(end + (1 - used) / rate));
  return {
    perHour: rate * HOUR,
    runsOutAt: fullAt < resetsAt ? fullAt : undefined,
    unused: Math.max(0, 1 - used - rate * (resetsAt - end)),
  };
}

/** One account's part in the pool: its relative plan size and its current windows. */
export interface Share {
  size: number;
  /** When an account that is out returns. Until then it still adds its demand. */
  backAt: number | undefined;
  windows: readonly WindowUsage[];
}

/**
 * The accounts as one tank for one window, since demand moves to a sibling when an account is full. It drains at the sum
 * of their rates, quota that expires first going first, and each reset refills its part. Looks as far as the last reset.
 */
export function forecastPool(shares: readonly Share[], window: string, now: number): PoolUsage {
  const length = SPANS.get(window)?.length ?? 0;
  const parts = shares
    .map(({ size, backAt, windows }) => {
      const own = windows.find((forecast) => forecast.window === window && !forecast.scope);
      const resetsAt = own?.resetsAt ?? now + length;
      // A short window is no use while a longer one holds the account back, but weekly quota waits for it.
      const isHeld = backAt !== undefined && (window === FIVE_HOUR || backAt >= resetsAt);
      const left = isHeld ? 0 : size * Math.max(0, 1 - (own?.used ?? 0));
      return { size, left, rate: (size * (own?.perHour ?? 0)) / HOUR, resetsAt: isHeld ? backAt : resetsAt };
    })
    .sort((a, b) => a.resetsAt - b.resetsAt);
  const sum = (key: "size" | "left" | "rate") => parts.reduce((total, part) => total + part[key], 0);
  const [size, left, rate] = [sum("size"), sum("left"), sum("rate")];

  let runsOutAt = size > 0 && left === 0 ? now : undefined;
  let expired = 0;
  let time = now;
  for (const [index, part] of parts.entries()) {
    if (part.resetsAt <= now + length) {
      let need = rate * (part.resetsAt - time);
      if (need > sum("left")) runsOutAt ??= Math.round(time + sum("left") / rate);
      for (const source of [...parts.slice(index), ...parts.slice(0, index)]) {
        const taken = Math.min(need, source.left);
        source.left -= taken;
        need -= taken;
      }
      expired += part.left;
      [part.left, time] = [part.size, part.resetsAt];
    }
  }
  const share = (amount: number) => (size > 0 ? amount / size : 0);
  const isRated = shares.some(({ windows }) =>
    windows.some((own) => own.window === window && own.perHour !== undefined),
  );
  return {
    window,
    left: share(left),
    runsOutAt,
    ...(isRated && { perHour: share(rate) * HOUR, unused: share(expired) }),
  };
}
