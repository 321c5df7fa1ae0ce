import { HOUR_MS, NO_DEMAND } from "../demand.ts";
import { duration, percent } from "../describe.ts";
import { oneOfEachSeat } from "../evidence.ts";
import { FACTORS, type Factor, type Rated, rate } from "./merit.ts";
import { healthiest, highest, type Strategy } from "./strategy.ts";

/** How long the provider keeps a conversation's prompt cache after its last request. */
const WARM_MS = HOUR_MS;

const idOf = ({ standing }: Rated) => standing.member.id;

const REASONS: Record<Factor, (best: Rated, next: Rated, now: number) => string> = {
  weekly: ({ weekly, weeklyResetsAt }, next, now) => {
    const figures = weeklyResetsAt && `, with ${percent(weekly)} to use in ${duration(weeklyResetsAt - now)}`;
    return `it has more weekly quota to spare than ${idOf(next)}${figures ?? ""}`;
  },
  room: (_, next) => `it has more room before its next limit than ${idOf(next)}`,
  size: (_, next) => `its plan is larger than ${idOf(next)}'s`,
  quiet: (_, next) => `it is less busy with other conversations than ${idOf(next)}`,
  timing: (best, next) => {
    if (best.toRun === undefined) return "opening its 5-hour window now will bring the pool a reset in good time";
    return next.toRun === undefined
      ? `its 5-hour window is open, and keeping ${idOf(next)}'s for later spreads out the resets`
      : `what is left of its 5-hour window expires sooner than ${idOf(next)}'s`;
  },
};

/** What most sets the best account apart from the next. */
function reasonFor(best: Rated, next: Rated, now: number): string {
  if (best.merit === next.merit) return "no account is better placed, and it comes first in the list";
  const factor = highest(FACTORS, (each) => best.merits[each] - next.merits[each]);
  return REASONS[factor](best, next, now);
}

/** A conversation stays while its cache is warm. Any other goes where `rate` says. */
export const adaptive: Strategy = (options) => {
  const { eligible, current, seat, evidence, now } = options;
  const candidates = healthiest(eligible);
  if (current && seat && now - seat.lastAt < WARM_MS && candidates.includes(current)) {
    return { standing: current, because: "the conversation's prompt cache is warm there" };
  }
  const named = candidates.map((standing) => ({ id: standing.member.id, standing }));
  const quotas = oneOfEachSeat(evidence, named).map(({ standing }) => standing);
  const [best, next] = quotas.length > 1 ? rate(quotas, options.demand?.() ?? NO_DEMAND, options) : [];
  if (best && next) return { standing: best.standing, because: reasonFor(best, next, now) };
  const because = `no other account ${candidates.length < eligible.length ? "is under the threshold" : "has quota to offer"}`;
  return { standing: candidates[0], because };
};
