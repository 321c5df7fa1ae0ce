import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy. `what` names it in the error, and may add context such as a log. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: string | (() => string),
  timeoutMs = 60_000,
  everyMs = 25,
) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found as NonNullable<T>;
    if (performance.now() > deadline)
      throw new Error(`Timed out waiting for ${typeof what === "string" ? what : what()}`);
    await sleep(everyMs);
  }
}
