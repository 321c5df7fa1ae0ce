import { type Evidence, OVERAGE, type Reading, twinsOf } from "./evidence.ts";
import type { Policy } from "./policy.ts";
import { canServe, expiryOf, type Standing } from "./standing.ts";

/** Rounding must not let 93% pass for less than 1 − 0.07. */
const SLACK = 1e-9;

function keep(standing: Standing, reserve: number, policy: Policy): Standing {
  const { status, readings } = standing;
  let by: Reading | undefined;
  for (const reading of readings) {
    if (reading.window === OVERAGE || (reading.used ?? 0) + reserve < 1 - SLACK) continue;
    if (!by || expiryOf(reading, policy) > expiryOf(by, policy)) by = reading;
  }
  if (!by) return { ...standing, reserve };
  const until = expiryOf(by, policy);
  if (canServe(standing) || (status.kind === "limited" && until > status.until)) {
    return { ...standing, reserve, status: { kind: "limited", by, until, retestAt: undefined, reserve } };
  }
  if (status.kind === "paid" && until > status.until) return { ...standing, reserve, status: { kind: "paid", until } };
  return { ...standing, reserve };
}

/** The standings as a gateway turn finds them. A seat in two folders is one quota, so it keeps the larger reserve. */
export function keepReserves(standings: Standing[], evidence: ReadonlyMap<string, Evidence>, policy: Policy) {
  if (!standings.some(({ member }) => member.reserve)) return standings;
  const reserves = new Map<string, number>();
  for (const { member } of standings) {
    if (!member.reserve) continue;
    for (const id of twinsOf(evidence, member.id)) reserves.set(id, Math.max(member.reserve, reserves.get(id) ?? 0));
  }
  return standings.map((standing) => {
    const reserve = reserves.get(standing.member.id);
    return reserve ? keep(standing, reserve, policy) : standing;
  });
}
