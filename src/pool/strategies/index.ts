import type { StrategyName } from "../../../schemas/config/pool.ts";
import { adaptive } from "./adaptive.ts";
import { ordered, resetAware } from "./preference.ts";
import { balanced, drain, headroom, manual } from "./staying.ts";
import type { Strategy } from "./strategy.ts";

export const STRATEGIES: Record<StrategyName, Strategy> = {
  ordered,
  "reset-aware": resetAware,
  adaptive,
  headroom,
  drain,
  balanced,
  manual,
};
