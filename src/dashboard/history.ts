import type { Config } from "../../schemas/config/checked.ts";
import type { History } from "../../schemas/dashboard.ts";
import { FIVE_HOUR, WEEKLY } from "../pool/evidence.ts";
import { policyOf } from "../pool/policy.ts";
import type { Store } from "../pool/store/index.ts";

const MINUTE = 60_000;
const GRIDS = { [FIVE_HOUR]: { stepMs: 5 * MINUTE, steps: 96 }, [WEEKLY]: { stepMs: 60 * MINUTE, steps: 168 } };

/** Each account's readings of a window on one time axis. A reading holds until the next, or falls to 0 at its reset. */
export function readHistory(store: Store, config: Config, window: keyof typeof GRIDS, now: number): History {
  const { stepMs, steps } = GRIDS[window];
  const start = (Math.floor(now / stepMs) - steps + 1) * stepMs;
  const times = Array.from({ length: steps }, (_, step) => start + step * stepMs);
  const { staleAfterMs } = policyOf(config.pool);
  const seriesOf = (account: string) => {
    const samples = store.samples.of(account, { window }, start - staleAfterMs);
    let next = 0;
    return times.map((time) => {
      while ((samples[next]?.at ?? Number.POSITIVE_INFINITY) <= time) next += 1;
      const sample = samples[next - 1];
      if (!sample || time >= (sample.resetsAt ?? sample.at) + staleAfterMs) return null;
      return time < (sample.resetsAt ?? Number.POSITIVE_INFINITY) ? sample.used : 0;
    });
  };
  return { window, times, used: Object.fromEntries(config.accounts.map(({ id }) => [id, seriesOf(id)])) };
}
