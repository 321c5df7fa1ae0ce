// The published rules of two other tools. Both keep one active account for the whole machine.
import type { Standing } from "../../src/pool/standing.ts";
import { gaugeOf } from "../../src/pool/strategies/gauge.ts";
import { healthiest, highest, type Strategy } from "../../src/pool/strategies/strategy.ts";

const fullest = (standing: Standing) => Math.max(gaugeOf(standing).fiveHour, gaugeOf(standing).weekly);

/** claude-swap's `best`: at 90%, go to the most headroom if that is 10 points better, at most every 300 s. */
export function claudeSwap(): Strategy {
  let active = { id: "", since: 0 };
  return ({ eligible, now }) => {
    const current = eligible.find(({ member }) => member.id === active.id);
    if (current && (fullest(current) < 0.9 || now - active.since < 300_000)) return { standing: current, because: "" };
    const best = highest(eligible, (standing) => -fullest(standing));
    if (current && fullest(current) - fullest(best) < 0.1) return { standing: current, because: "" };
    active = { id: best.member.id, since: now };
    return { standing: best, because: "" };
  };
}

/** teamclaude: stay to 98%, which the policy's threshold supplies; then the soonest weekly reset. */
export function teamclaude(): Strategy {
  let active = "";
  return ({ eligible }) => {
    const candidates = healthiest(eligible);
    const standing =
      candidates.find(({ member }) => member.id === active) ??
      highest(candidates, (each) => -(gaugeOf(each).weeklyResetsAt ?? 0));
    active = standing.member.id;
    return { standing, because: "" };
  };
}

/** A yardstick with no forecast and no phasing: stay while warm, and place by weekly quota an hour times 5-hour room. */
export const noForecast: Strategy = ({ eligible, current, seat, now }) => {
  if (current && seat && now - seat.lastAt < 3_600_000) return { standing: current, because: "" };
  const standing = highest(eligible, (each) => {
    const { fiveHour, fiveHourResetsAt, weekly, weeklyResetsAt = 0 } = gaugeOf(each);
    const hourly = ((1 - weekly) * (each.member.planSize ?? 1)) / (weeklyResetsAt - now);
    return hourly * (1 - fiveHour) * (fiveHourResetsAt === undefined ? 3 : 1);
  });
  return { standing, because: "" };
};
