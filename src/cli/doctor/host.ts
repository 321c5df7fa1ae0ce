import { PLUGIN_ID } from "../../../schemas/config/index.ts";
import { asList, dig } from "../../../schemas/json.ts";
import { findHost } from "../../config/host-package.ts";
import { type Check, fail, ok, type Scene, warn } from "./check.ts";
import { ask, complaintOf } from "./programs.ts";

/** The setting that keeps the host from loading the plugin. */
export function pluginSwitch({ hostConfig }: Scene): string | undefined {
  const setting = (...path: string[]) => dig(hostConfig, "plugins", ...path);
  const allowed = asList(setting("allow"));
  if (setting("enabled") === false) return "plugins.enabled";
  if (setting("entries", PLUGIN_ID, "enabled") === false) return `plugins.entries.${PLUGIN_ID}.enabled`;
  if (asList(setting("deny")).includes(PLUGIN_ID)) return "plugins.deny";
  return allowed.length > 0 && !allowed.includes(PLUGIN_ID) ? "plugins.allow" : undefined;
}

export const hostBackendCheck: Check = {
  id: "host-backend",
  title: "Host backend",
  async run(scene) {
    const host = findHost(scene.env);
    if (!host) return [];
    const sdkCore = host.resolve("openclaw/plugin-sdk/core");
    if (!sdkCore)
      return [warn(`Not checked: ${host.command} does not lead to OpenClaw's files`, "multi-clawd doctor --probe")];
    // In a process of its own, since the host's modules may print, hang or exit.
    const answer = await ask(scene, [process.execPath, process.argv[1] ?? "", "doctor", "--load-backend", sdkCore]);
    if (answer.code === 0)
      return [ok("OpenClaw's Claude backend, to which ours delegate, loads and has the expected shape")];
    return [fail(complaintOf(answer).replace(/^error: /, ""), "multi-clawd update")];
  },
};
