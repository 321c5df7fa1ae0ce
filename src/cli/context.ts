import type { Config } from "../../schemas/config/checked.ts";
import type { JsonObject } from "../../schemas/json.ts";
import { checkConfig } from "../config/check.ts";
import { findPaths, type Paths } from "../config/paths.ts";
import type { Problem } from "../config/prune.ts";
import { blockOf, readHostConfig } from "../config/read.ts";
import { openStore, type Store } from "../pool/store/index.ts";
import { warn } from "./print.ts";

export interface Loaded {
  /** The whole of openclaw.json. */
  hostConfig: JsonObject;
  config: Config;
  problems: Problem[];
}

/** All that a command takes from the outside. */
export interface Context {
  env: NodeJS.ProcessEnv;
  paths: Paths;
  now: () => number;
  /** Reads openclaw.json afresh. */
  load: () => Loaded;
  store: Store;
}

export function createContext(env: NodeJS.ProcessEnv): Context {
  const paths = findPaths(env);
  const load = () => {
    const hostConfig = readHostConfig(paths.configFile, env);
    return { hostConfig, ...checkConfig(blockOf(hostConfig), paths) };
  };
  return { env, paths, now: Date.now, load, store: openStore(paths.storeFile, { waitMs: 2000, onFault: warn }) };
}
