import type { Identity } from "./evidence.ts";

/** A plan's quota as a multiple of Pro's. Undefined when the login does not say, as a token never does. */
export function planSize(identity: Identity | undefined): number | undefined {
  const multiple = Number(/(\d+)x$/.exec(identity?.tier ?? "")?.[1]);
  return multiple || (identity?.plan === "pro" ? 1 : undefined);
}
