import { FIVE_HOUR } from "../evidence.ts";
import type { Standing } from "../standing.ts";

/** Claude Code's warning that comes without a number is taken to mean this much. */
const WARNED = 0.9;

/** The fullest short and long windows that bind the model. No reading counts as empty. */
export interface Gauge {
  fiveHour: number;
  fiveHourResetsAt: number | undefined;
  weekly: number;
  weeklyResetsAt: number | undefined;
}

export function gaugeOf({ readings }: Standing): Gauge {
  const gauge: Gauge = { fiveHour: 0, fiveHourResetsAt: undefined, weekly: 0, weeklyResetsAt: undefined };
  for (const { window, used, warning, resetsAt } of readings) {
    if (window === FIVE_HOUR) {
      const share = used ?? (warning ? WARNED : 0);
      if (share >= gauge.fiveHour) [gauge.fiveHour, gauge.fiveHourResetsAt] = [share, resetsAt];
    } else if ((used ?? 0) >= gauge.weekly) [gauge.weekly, gauge.weeklyResetsAt] = [used ?? 0, resetsAt];
  }
  return gauge;
}
