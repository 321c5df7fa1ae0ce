import { USAGE_CACHE_MS } from "../claude/usage.ts";
import type { Attempt } from "../pool/store/attempts.ts";

const HOUR_MS = 3_600_000;
/** The provider allows about 28, and Claude Code's own `/usage` draws on the same allowance. */
const POLLS_AN_HOUR = 20;

/**
 * When an account may next be polled, given its polls, the latest first. Each failure in a row doubles `intervalMs`, up
 * to an hour. A refresh that the user asked for passes no interval, and waits only until the answer could differ.
 */
export function nextPollAt(history: readonly Attempt[], intervalMs = USAGE_CACHE_MS): number {
  const [last] = history;
  if (!last) return 0;
  const lastGood = history.findIndex(({ problem }) => problem === null);
  const backOff = intervalMs * 2 ** (lastGood < 0 ? history.length : lastGood);
  const wait = Math.max(intervalMs, Math.min(backOff, HOUR_MS));
  const oldestCounted = history[POLLS_AN_HOUR - 1];
  return Math.max(last.at + wait, oldestCounted ? oldestCounted.at + HOUR_MS : 0);
}
