import type { Config } from "../../schemas/config/checked.ts";
import type { LaunchOptions } from "../claude/launch.ts";
import type { Run } from "../claude/run.ts";
import type { Store } from "../pool/store/index.ts";

/** All that polling, alerts and warm-up take from the outside. */
export interface Monitor {
  config: Config;
  store: Store;
  run: Run;
  env: NodeJS.ProcessEnv;
  now: () => number;
  resolveRef: LaunchOptions["resolveRef"];
}
