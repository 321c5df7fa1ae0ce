import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../schemas/fault.ts";

export interface Job {
  name: string;
  everyMs: number;
  /** The gateway and the daemon can both do it, so only the one on duty does. */
  exclusive?: boolean;
  run: (signal: AbortSignal) => Promise<unknown>;
}

export interface LoopOptions {
  now: () => number;
  /** Takes or renews the duty, and says whether this process has it. Called at every tick. */
  onDuty: () => boolean;
  warn: (message: string) => void;
  signal: AbortSignal;
}

export const TICK_MS = 10_000;
/** A gap this long between ticks means that the machine slept. */
const SLEEP_MS = 5 * 60_000;

/**
 * Returns a function that starts every job that is due and not still running, and resolves when those have ended. Jobs
 * are due by the wall clock, which unlike a timer goes on while the machine sleeps.
 */
export function ticker(jobs: readonly Job[], { now, onDuty, warn, signal }: LoopOptions): () => Promise<unknown> {
  const states = jobs.map((job) => ({ job, startedAt: Number.NEGATIVE_INFINITY, running: false, fault: "" }));
  const start = async (state: (typeof states)[number], place: number) => {
    Object.assign(state, { startedAt: now(), running: true });
    try {
      // One job to a turn of the event loop, which the gateway needs for its own work.
      for (let turn = 0; turn < place; turn += 1) await nextTurn();
      await state.job.run(signal);
      state.fault = "";
    } catch (error) {
      if (!signal.aborted && messageOf(error) !== state.fault) warn(`${state.job.name}: ${messageOf(error)}`);
      state.fault = messageOf(error);
    }
    state.running = false;
  };
  let tickedAt = now();
  return async () => {
    const hasSlept = now() - tickedAt > SLEEP_MS;
    tickedAt = now();
    const hasDuty = onDuty();
    // The network is seldom up in the first seconds after waking, and a failed poll would be backed off.
    if (hasSlept) return;
    // The absolute difference, so that a clock that is set back stops nothing.
    const due = states.filter(
      ({ job, startedAt, running }) =>
        !running && (hasDuty || !job.exclusive) && Math.abs(now() - startedAt) >= job.everyMs,
    );
    return Promise.all(due.map(start));
  };
}

/** Runs the jobs until `signal` aborts, then waits for those that are running. */
export async function runLoop(jobs: readonly Job[], options: LoopOptions): Promise<void> {
  const { signal } = options;
  const tick = ticker(jobs, options);
  const running = new Set<Promise<unknown>>();
  while (!signal.aborted) {
    const started = tick().finally(() => running.delete(started));
    running.add(started);
    await sleep(TICK_MS, undefined, { signal }).catch(() => {});
  }
  await Promise.all(running);
}
