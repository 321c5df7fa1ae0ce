import { type Loaded, loadedFrom } from "../config/load.ts";
import { findPaths, type Paths } from "../config/paths.ts";
import { readHostConfig } from "../config/read.ts";
import { openStore, type Store } from "../pool/store/index.ts";
import { warn } from "./print.ts";

export type { Loaded };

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
  const load = () => loadedFrom(readHostConfig(paths.configFile, env), paths);
  return { env, paths, now: Date.now, load, store: openStore(paths.storeFile, { waitMs: 2000, onFault: warn }) };
}
