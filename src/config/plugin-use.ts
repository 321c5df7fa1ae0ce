import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { dig } from "../../schemas/json.ts";
import { findInstalledPlugin } from "./host-stores/installed-plugin.ts";
import { HostReader } from "./host-stores/reader.ts";
import type { Loaded } from "./load.ts";
import { listSelectors } from "./model-refs.ts";
import type { Paths } from "./paths.ts";

/** Whether a model setting of the host names one of our backends. */
export function needsPlugin({ hostConfig, config }: Loaded): boolean {
  const ids = [config.pool, ...config.accounts].flatMap((ours) => ours?.id ?? []);
  return listSelectors(hostConfig).some(({ refs }) => refs.some(({ provider = "" }) => ids.includes(provider)));
}

/** The accounts were never connected to the host, whose chains must then not be pointed at them. */
export function isForTerminalOnly(loaded: Loaded, paths: Paths): boolean {
  const enabled = dig(loaded.hostConfig, "plugins", "entries", PLUGIN_ID, "enabled");
  return !needsPlugin(loaded) && !(enabled ?? findInstalledPlugin(new HostReader(), loaded.hostConfig, paths));
}
