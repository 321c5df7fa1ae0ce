import type { Evidence, Identity } from "./evidence.ts";
import type { Member } from "./standing.ts";

/** About how many full 5-hour windows a weekly one holds. The provider publishes no figure. */
export const WINDOWS_A_WEEK = 9;

/** A plan's quota as a multiple of Pro's. Undefined when the login does not say, as a token never does. */
function planSize(identity: Identity | undefined): number | undefined {
  const multiple = Number(/(\d+)x$/.exec(identity?.tier ?? "")?.[1]);
  return multiple || (identity?.plan === "pro" ? 1 : undefined);
}

/** Each member's size: as configured, or as its login says, or else that of the smallest known. */
export function planSizes(members: readonly Member[], evidence: ReadonlyMap<string, Evidence>) {
  const known = new Map(members.map(({ id, planSize: own }) => [id, own ?? planSize(evidence.get(id)?.identity)]));
  const sizes = [...known.values()].filter((size) => size !== undefined);
  const smallest = sizes.length > 0 ? Math.min(...sizes) : 1;
  return ({ id }: { id: string }) => known.get(id) ?? smallest;
}
