import { POOL_DEFAULTS, type PoolConfig, type StrategyName } from "../../schemas/config/pool.ts";

export interface Policy {
  strategy: StrategyName;
  threshold: number;
  weeklyThreshold: number;
  paidOverage: "never" | "last-resort";
  rotateOnOverage: boolean;
  minDwellMs: number;
  staleAfterMs: number;
  ladder: readonly string[];
}

/** How much of a window each strategy uses when the user sets no threshold. */
const THRESHOLDS: Record<StrategyName, number> = {
  ordered: POOL_DEFAULTS.threshold,
  "reset-aware": POOL_DEFAULTS.threshold,
  adaptive: 1,
  headroom: 0.99,
  drain: 1,
  balanced: 1,
  manual: 1,
};

export function policyOf(pool: PoolConfig = {}): Policy {
  const strategy = pool.strategy ?? "ordered";
  const threshold = pool.utilizationThreshold ?? THRESHOLDS[strategy];
  return {
    strategy,
    threshold,
    weeklyThreshold: pool.weeklyUtilizationThreshold ?? threshold,
    paidOverage: pool.paidOverage ?? "never",
    rotateOnOverage: pool.rotateOnOverage ?? false,
    minDwellMs: pool.minDwellMs ?? POOL_DEFAULTS.minDwellMs,
    staleAfterMs: pool.staleAfterMs ?? POOL_DEFAULTS.staleAfterMs,
    ladder: pool.degrade?.ladder ?? [],
  };
}

/** Whether a degrade pin holds this agent or workspace to the model that it asked for. */
export function isPinned(pool: PoolConfig | undefined, place: { agentDir?: string; workspaceDir?: string }): boolean {
  const has = (path: string | undefined, part: string | undefined) => part !== undefined && path?.includes(part);
  return (pool?.degrade?.pins ?? []).some(
    (pin) => has(place.agentDir, pin.agentDirIncludes) || has(place.workspaceDir, pin.workspaceDirIncludes),
  );
}
