import type { Admitted } from "../claude/admit.ts";
import type { Argument } from "../claude/arguments.ts";
import type { Exhausted } from "../pool/choose.ts";
import type { Picker, Surroundings } from "./picker.ts";

/** One `multi-clawd run`, ready to start. */
export interface Run {
  world: Surroundings;
  picker: Picker;
  /** The path of `claude`, and its arguments, as typed and as they apply. */
  claude: string;
  words: string[];
  args: readonly Argument[];
  /** The model asked for, and who serves it first. */
  model: string;
  first: Admitted | Exhausted;
}

const MAX_SWAPS = 20;
const SWAP_WINDOW_MS = 10 * 60_000;

export const RUNAWAY = `Stopped after ${MAX_SWAPS} swaps in ${SWAP_WINDOW_MS / 60_000} minutes`;

/** Returns a function that counts one automatic swap, and says whether it may go ahead. */
export function runawayGuard(now: () => number): () => boolean {
  let swaps: number[] = [];
  return () => {
    swaps = swaps.filter((at) => Math.abs(now() - at) < SWAP_WINDOW_MS);
    return swaps.length < MAX_SWAPS && swaps.push(now()) > 0;
  };
}

const MAX_RETRY_DELAY_MS = 120_000;
/** Claude Code's names for faults that may pass. A limit is told apart from a throttle before this is asked. */
const PASSING = ["rate_limit", "overloaded", "server_error", "unknown"];

/** How long to pause before trying a failed turn again, or undefined when it is not to be tried again. */
export function retryDelay({ settings }: Pick<Picker, "settings">, error: unknown, tried: number): number | undefined {
  if (settings.mode !== "auto" || tried >= settings.retries || !PASSING.includes(String(error))) return undefined;
  return Math.min(settings.retryDelayMs * 2 ** tried, MAX_RETRY_DELAY_MS);
}

/** The variables with which a resumed `claude` carries its unfinished turn on. */
export const continuationEnv = (message: string | undefined): Record<string, string> => ({
  CLAUDE_CODE_RESUME_INTERRUPTED_TURN: "1",
  // By default a refusal from some hours ago is too old to carry on, and the wait for a weekly reset is longer.
  CLAUDE_CODE_RESUME_INTERRUPTED_TURN_MAX_AGE_MS: String(366 * 86_400_000),
  ...(message && { CLAUDE_CODE_RESUME_PROMPT: message }),
});

/**
 * Those variables reach the session's own shell, from where they must not reach another session. When the limit hook
 * gives them to a run, they are for its first launch alone.
 */
export function inheritedEnv(env: NodeJS.ProcessEnv, isLater = false): NodeJS.ProcessEnv {
  if (!isLater && !env.MULTI_CLAWD_SESSION) return env;
  const ours = continuationEnv("any");
  return Object.fromEntries(Object.entries(env).filter(([name]) => !(name in ours)));
}
