import type { StrategyName } from "../../../schemas/config/pool.ts";
import { ordered, resetAware } from "./preference.ts";
import type { Strategy } from "./strategy.ts";

export const STRATEGIES: Record<StrategyName, Strategy> = { ordered, "reset-aware": resetAware };
