import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { loadHostBackend } from "../config/host-backend.ts";
import { listSelectors } from "../config/model-refs.ts";
import { describeProblem } from "../config/prune.ts";
import type { PluginApi } from "./api.ts";
import { backendFor } from "./backend.ts";
import { createContext } from "./context.ts";
import { providerFor } from "./provider.ts";
import { routesOf } from "./routes.ts";
import { registerMonitor } from "./service.ts";
import { createShared } from "./shared.ts";

export default {
  id: PLUGIN_ID,
  register(api: PluginApi): void {
    const plugin = createContext(api, process.env);
    for (const problem of plugin.registered.problems) plugin.log.warn(describeProblem(problem));

    const host = loadHostBackend(import.meta.resolve("openclaw/plugin-sdk/core"));
    const shared = createShared(plugin, host);
    const refs = listSelectors(api.config).flatMap((selector) => selector.refs);
    for (const route of routesOf(plugin.registered)) {
      // Any model that the config names gets a catalog row, however new it is.
      const models = [
        ...route.models,
        ...refs.filter(({ provider }) => provider === route.id).map(({ model }) => model),
      ];
      api.registerCliBackend(backendFor(shared, route));
      api.registerProvider(providerFor({ ...route, models }, host.thinkingProfile));
    }
    registerMonitor(plugin);
  },
};
