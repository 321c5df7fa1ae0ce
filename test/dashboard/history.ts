import { FIVE_HOUR, type Reading, WEEKLY } from "../../src/pool/evidence.ts";
import type { Store } from "../../src/pool/store/index.ts";

const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
const LENGTHS = { [FIVE_HOUR]: 5 * HOUR, [WEEKLY]: 168 * HOUR };

export interface Course {
  window: keyof typeof LENGTHS;
  scope?: string;
  used: number;
  resetsInMs: number;
}

/** A reading every five minutes up to `end`, as a window fills in bursts to `used`. Earlier windows went alike. */
export function recordCourse(store: Store, account: string, course: Course, count: number, end = Date.now()): void {
  const { window, scope, used, resetsInMs } = course;
  const length = LENGTHS[window];
  const filled = (left: number) => {
    const part = 1 - left / length;
    return part + Math.sin(part * 8 * Math.PI) / (9 * Math.PI);
  };
  const readings = Array.from({ length: count }, (_, step): Reading => {
    const ago = (count - 1 - step) * 5 * MINUTE;
    const left = (resetsInMs + ago) % length || length;
    const share = Math.min(1, (used * filled(left)) / filled(resetsInMs));
    return { kind: "reading", at: end - ago, window, scope, used: share, resetsAt: end - ago + left };
  });
  store.facts.record(account, readings);
}
