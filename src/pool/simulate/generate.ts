import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { mersenne } from "pure-rand/generator/mersenne";
import type { Workload } from "../../../schemas/workload.ts";
import { DAY, HOUR, WEEK } from "./seconds.ts";

export interface Recipe {
  /** Each account's 5-hour capacity. */
  capacities: readonly number[];
  /** The work asked for, were no conversation ever moved, as a share of the pool's weekly quota. */
  load: number;
  hours: "office" | "always";
  /** Whether some days are much busier than others. */
  days: "even" | "uneven";
  weeks: number;
  seed: number;
}

function dice(seed: number) {
  const generator = mersenne(seed);
  const uniform = () => uniformFloat32(generator);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, logNormal: (median: number, spread: number) => median * Math.exp(spread * normal()) };
}

type Dice = ReturnType<typeof dice>;

/** The context grows until it is compacted. A warm turn pays a tenth for it, and a cold one pays in full. */
function conversation(session: string, start: number, { uniform, logNormal }: Dice) {
  const turns: Workload["turns"] = [];
  let [at, context, cost, isCold] = [start, logNormal(20, 0.3), 0, true];
  for (let left = Math.ceil(logNormal(20, 0.9)); left > 0; left -= 1) {
    const work = logNormal(8, 0.6);
    const turn = { at, session, warmCost: work + context / 10, coldCost: work + context };
    turns.push(turn);
    cost += isCold ? turn.coldCost : turn.warmCost;
    context = context > 160 ? 40 : context + logNormal(1.2, 0.8);
    const gap = uniform() < 0.03 ? logNormal(HOUR * 0.75, 0.8) : logNormal(75, 0.9);
    at += gap;
    isCold = gap >= HOUR;
  }
  return { turns, cost };
}

/** Bursts of overlapping conversations, spread over the days. The first day is a Monday. */
export function generate({ capacities, load, hours, days, weeks, seed }: Recipe): Workload {
  const random = dice(seed);
  const { uniform, logNormal } = random;
  const accounts = capacities.map((fiveHour, index) => ({
    id: String.fromCharCode(97 + index),
    fiveHour,
    weekly: Math.round(fiveHour * (8.5 + uniform())),
    weeklyResetAt: Math.ceil(uniform() * 168) * HOUR,
  }));
  const isOffice = hours === "office";
  const spread = days === "even" ? 0 : 0.35;
  const weights = Array.from({ length: weeks * 7 }, (_, day) => (isOffice && day % 7 > 4 ? 0 : logNormal(1, spread)));
  const heaviest = Math.max(...weights);

  const turns: Workload["turns"] = [];
  let budget = load * weeks * accounts.reduce((sum, { weekly }) => sum + weekly, 0);
  while (budget > 0) {
    const day = Math.floor(uniform() * weights.length);
    if (uniform() * heaviest >= (weights[day] ?? 0)) continue;
    const burst = day * DAY + (isOffice ? 9 + uniform() * 8.5 : uniform() * 24) * HOUR;
    do {
      const made = conversation(`s${turns.length}`, burst + uniform() * HOUR * 0.5, random);
      turns.push(...made.turns);
      budget -= made.cost;
    } while (budget > 0 && uniform() < 0.5);
  }
  return { accounts, turns: turns.filter(({ at }) => at < weeks * WEEK).sort((a, b) => a.at - b.at) };
}
