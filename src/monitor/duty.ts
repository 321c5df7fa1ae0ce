import { randomUUID } from "node:crypto";
import type { Store } from "../pool/store/index.ts";
import type { Lease } from "../pool/store/leases.ts";
import { TICK_MS } from "./loop.ts";

/** Polling, warm-up and the webhook: the work that the gateway and the daemon must not both do. */
export const MONITOR_DUTY = "monitor";
/** Held by the one running daemon. */
export const DAEMON_DUTY = "daemon";

const RENEW_MS = 3 * TICK_MS;
const LAPSE_MS = 3 * RENEW_MS;

function stands({ pid, renewedAt }: Lease, now: number): boolean {
  try {
    return Math.abs(now - renewedAt) < LAPSE_MS && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Who has a duty: a process that is alive and has renewed it lately. */
export function holderOf(store: Store, duty: string, now: number): Lease | undefined {
  const lease = store.leases.get(duty);
  return lease && stands(lease, now) ? lease : undefined;
}

/** One process's claim to duties. `hold` takes or renews one, and says whether this process has it. */
export function claimant(store: Store, role: Lease["role"], now: () => number) {
  const holder = randomUUID();
  const hold = (duty: string): boolean => {
    const at = now();
    const held = holderOf(store, duty, at);
    if (held && (held.holder !== holder || at - held.renewedAt < RENEW_MS)) return held.holder === holder;
    try {
      const lease = { holder, role, pid: process.pid, renewedAt: at };
      return store.leases.take(duty, lease, (other) => stands(other, at)).holder === holder;
    } catch {
      // The store is busy or broken. A lease in force stays so, and the next tick tries again.
      return held !== undefined;
    }
  };
  return { hold, release: () => store.leases.release(holder) };
}
