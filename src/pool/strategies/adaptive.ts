import { gaugeOf } from "./gauge.ts";
import { healthiest, highest, type Strategy } from "./strategy.ts";

const HOUR = 3_600_000;

export const adaptive: Strategy = ({ eligible, current, seat, now }) => {
  const candidates = healthiest(eligible);
  if (current && seat && now - seat.lastAt < HOUR && candidates.includes(current)) {
    return { standing: current, because: "the conversation's prompt cache is warm there" };
  }
  const standing = highest(candidates, (candidate) => {
    const { fiveHour, weekly, weeklyResetsAt = now + 168 * HOUR } = gaugeOf(candidate);
    return ((1 - weekly) * (1 - fiveHour)) / (weeklyResetsAt - now);
  });
  return { standing, because: "it has the most weekly quota to use before its reset" };
};
