import type { Demand } from "../demand.ts";
import type { Evidence } from "../evidence.ts";
import type { Policy } from "../policy.ts";
import type { Standing } from "../standing.ts";

/** Where a conversation is, for one model. */
export interface Seat {
  account: string;
  /** When it came to this account, and when it last had a turn there. */
  since: number;
  lastAt: number;
}

export interface Options {
  /** The accounts that can serve, in order of preference. Never empty. */
  eligible: readonly [Standing, ...Standing[]];
  /** The conversation's account, when that is among them. */
  current: Standing | undefined;
  seat: Seat | undefined;
  policy: Policy;
  evidence: ReadonlyMap<string, Evidence>;
  demand: (() => Demand) | undefined;
  now: number;
}

interface Pick {
  standing: Standing;
  /** Completes the sentence "The next turn goes to X because …". */
  because: string;
}

/** A strategy only ranks. Who is eligible is settled before it is called. */
export type Strategy = (options: Options) => Pick;

/** The accounts under the threshold; when there are none, all that can serve. */
export function healthiest(eligible: Options["eligible"]): Options["eligible"] {
  const ready = eligible.filter(({ status }) => status.kind === "ready");
  return isFilled(ready) ? ready : eligible;
}

export const isFilled = <T>(list: T[]): list is [T, ...T[]] => list.length > 0;

/** Ties go to the earlier. */
export function highest<T>(items: readonly [T, ...T[]], score: (item: T) => number): T {
  let [best] = items;
  let most = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const value = score(item);
    if (value > most) [best, most] = [item, value];
  }
  return best;
}
