import type { Config } from "../../schemas/config/checked.ts";
import { messageOf } from "../../schemas/fault.ts";
import { asText, entriesOf } from "../../schemas/json.ts";
import type { LaunchOptions } from "../claude/launch.ts";
import type { Run } from "../claude/run.ts";
import { checkConfig } from "../config/check.ts";
import { type Checked, followConfig } from "../config/follow.ts";
import { findPaths, type Paths } from "../config/paths.ts";
import type { Problem } from "../config/prune.ts";
import { blockOf } from "../config/read.ts";
import { openStore, type Store } from "../pool/store/index.ts";
import type { Logger, PluginApi } from "./api.ts";

/** All that one registration takes from the outside. The host registers a plugin several times in a process. */
export interface PluginContext {
  api: PluginApi;
  /** The block that the host registered us with, which decides the backends that there are. */
  registered: Checked;
  /** The block as it is now. The host refuses to reload a busy plugin, and does not try again. */
  readonly config: Config;
  readonly problems: Problem[];
  env: NodeJS.ProcessEnv;
  paths: Paths;
  store: Store;
  run: Run;
  resolveRef: LaunchOptions["resolveRef"];
  log: Logger;
  now: () => number;
}

/** The loader sometimes hands over an empty block while the resolved config has the real one. */
function findBlock(api: PluginApi): unknown {
  const sources = [() => api.pluginConfig, () => blockOf(api.config), () => blockOf(api.runtime.config.current())];
  for (const source of sources) {
    try {
      const block = source();
      if (entriesOf(block).length > 0) return block;
    } catch {
      // The runtime is not there while the host only inspects the plugin.
    }
  }
  return {};
}

export function createContext(api: PluginApi, env: NodeJS.ProcessEnv): PluginContext {
  const paths = findPaths(env);
  const say = (level: keyof Logger) => (message: string) => api.logger[level](`multi-clawd: ${message}`);
  const log = { info: say("info"), warn: say("warn"), error: say("error") };
  const registered = checkConfig(findBlock(api), paths);
  const current = followConfig(paths, env, registered, log.warn);
  return {
    api,
    registered,
    get config() {
      return current().config;
    },
    get problems() {
      return current().problems;
    },
    env,
    paths,
    log,
    now: Date.now,
    store: openStore(paths.storeFile, { waitMs: 0, onFault: log.error }),
    run: (argv, { env: baseEnv, input = "", ...options }) =>
      api.runtime.system
        .runCommandWithTimeout([...argv], { ...options, input, baseEnv, killProcessTree: true })
        .catch((error) => ({ code: null, stdout: "", stderr: messageOf(error) })),
    async resolveRef(ref) {
      const { resolveSecretRefValues } = await import("openclaw/plugin-sdk/secret-ref-runtime");
      const values = await resolveSecretRefValues([ref], { config: api.runtime.config.current(), env });
      return asText([...values.values()][0]) ?? "";
    },
  };
}
