import { type Gauge, gaugeOf } from "./gauge.ts";
import { healthiest, highest, type Strategy } from "./strategy.ts";

/** A conversation stays until its account passes the threshold; then, or when it is new, the highest score takes it. */
function staying(score: (gauge: Gauge) => number, because: string): Strategy {
  return ({ eligible, current }) => {
    const candidates = healthiest(eligible);
    if (current && candidates.includes(current)) {
      return { standing: current, because: "the conversation is there and it still has quota" };
    }
    return { standing: highest(candidates, (standing) => score(gaugeOf(standing))), because };
  };
}

export const headroom = staying(
  ({ fiveHour, weekly }) => 1 - Math.max(fiveHour, weekly),
  "it has the most room in its fullest window",
);

export const drain = staying(
  ({ fiveHour, weekly }) => (fiveHour < 0.9 ? weekly : -fiveHour),
  "it is the furthest through its weekly quota of those with 5-hour room",
);

export const balanced = staying(
  ({ fiveHour, weekly }) => -weekly - fiveHour * 1e-6,
  "it has used the least of its weekly quota",
);

/** `choose` leaves only one account eligible. */
export const manual: Strategy = ({ eligible }) => ({
  standing: eligible[0],
  because: "automatic moves are off, and it is the account in use",
});
