import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "../../schemas/fault.ts";
import type { Admitted } from "../claude/admit.ts";
import type { Exhausted } from "../pool/choose.ts";
import { describeChoice } from "../pool/describe.ts";

const TICK_MS = 1000;
/** A login, a reset or a reading from another process can end the wait early. */
const ASK_EVERY_MS = 5000;

export interface Wait {
  choose: () => Promise<Admitted | Exhausted>;
  now: () => number;
  /** Shows a line that stays. */
  tell: (message: string) => void;
  /** Shows a line in place of the last such one. */
  tick?: (line: string) => void;
  signal: AbortSignal;
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  return `${days > 0 ? `${days}d ` : ""}${new Date(seconds * 1000).toISOString().slice(11, 19)}`;
}

export const allOut = (choice: Exhausted, now: number, next = "multi-clawd list") =>
  new Fault(describeChoice(choice, "", now), { next });

/**
 * Waits until an account can serve. Every tick reads the wall clock, so a machine that slept resumes as it wakes.
 * Gives undefined when aborted, and throws when no account will return by itself.
 */
export async function waitForQuota(out: Exhausted, wait: Wait): Promise<Admitted | undefined> {
  const { choose, now, tell, tick, signal } = wait;
  let choice: Admitted | Exhausted = out;
  let askedAt = now();
  if (out.returns) tell(describeChoice(out, "", now()));
  try {
    while (choice.kind === "exhausted") {
      if (!choice.returns) throw allOut(choice, now());
      const { account, at } = choice.returns;
      tick?.(`Resuming on ${account} in ${clock(at - now())}. Ctrl-C stops.`);
      await sleep(Math.max(50, Math.min(TICK_MS, at - now())), undefined, { signal }).catch(() => {});
      if (signal.aborted) return undefined;
      if (now() >= at || Math.abs(now() - askedAt) >= ASK_EVERY_MS) [choice, askedAt] = [await choose(), now()];
    }
    return choice;
  } finally {
    tick?.("");
  }
}
