import type { Config } from "../../schemas/config/checked.ts";
import type { JsonObject } from "../../schemas/json.ts";
import { checkConfig } from "./check.ts";
import type { Paths } from "./paths.ts";
import type { Problem } from "./prune.ts";
import { blockOf } from "./read.ts";

export interface Loaded {
  /** The whole of openclaw.json. */
  hostConfig: JsonObject;
  config: Config;
  problems: Problem[];
}

/** The config, for code that has no use for what was wrong with it. */
export type Settings = Omit<Loaded, "problems">;

export const loadedFrom = (hostConfig: JsonObject, paths: Paths): Loaded => ({
  hostConfig,
  ...checkConfig(blockOf(hostConfig), paths),
});
