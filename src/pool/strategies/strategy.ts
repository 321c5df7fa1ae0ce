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
  now: number;
}

export interface Pick {
  standing: Standing;
  /** Completes the sentence "The next turn goes to X because …". */
  because: string;
}

/** A strategy only ranks. Who is eligible is settled before it is called. */
export type Strategy = (options: Options) => Pick;
