import { WEEKLY } from "../evidence.ts";
import type { Policy } from "../policy.ts";
import { endOf, type Standing, thresholdFor } from "../standing.ts";
import type { Strategy } from "./strategy.ts";

/** A conversation returns only to an account this far under the threshold, so 84% and 86% cannot trade it. */
const RETURN_MARGIN = 0.05;

const isWellUnder = ({ readings }: Standing, policy: Policy) =>
  readings.every((reading) => (reading.used ?? 0) < thresholdFor(reading, policy) - RETURN_MARGIN);

/** The healthy account of lowest rank, after the dwell; with none healthy, stay put or take the first. */
function preferring(rank: (standing: Standing) => number, because: string): Strategy {
  return ({ eligible, current, seat, policy, now }) => {
    const settled = current?.status.kind === "ready" ? current : undefined;
    let best: Standing | undefined;
    for (const standing of eligible) {
      if (standing.status.kind !== "ready") continue;
      if (settled && standing !== settled && !isWellUnder(standing, policy)) continue;
      if (!best || rank(standing) < rank(best)) best = standing;
    }
    if (!best) return { standing: current ?? eligible[0], because: "every account that can serve is near its limit" };
    if (settled && seat && best !== settled && now < endOf(seat.since, policy.minDwellMs, now)) {
      return { standing: settled, because: "the conversation came there a short while ago and it is healthy" };
    }
    return { standing: best, because };
  };
}

export const ordered = preferring(() => 0, "it is the first healthy account in the list");

export const resetAware = preferring(
  ({ readings }) =>
    readings.find(({ window, scope }) => window === WEEKLY && !scope)?.resetsAt ?? Number.POSITIVE_INFINITY,
  "it is the healthy account whose weekly window resets soonest",
);
