import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { directOrderJob } from "../integrations/direct/job.ts";
import { claimant, MONITOR_DUTY } from "../monitor/duty.ts";
import { monitorJobs } from "../monitor/jobs.ts";
import { type Job, runLoop } from "../monitor/loop.ts";
import type { Service } from "./api.ts";
import type { PluginContext } from "./context.ts";
import { contributeToHeartbeat, wakeJob } from "./heartbeat.ts";
import { poolCommand } from "./pool-command.ts";

const directJob = (plugin: PluginContext) =>
  directOrderJob({
    load: () => ({ hostConfig: plugin.api.runtime.config.current(), config: plugin.config }),
    loadSdk: () => import("openclaw/plugin-sdk/provider-auth"),
    loadGatewaySdk: () => import("openclaw/plugin-sdk/gateway-runtime"),
    store: plugin.store,
    now: plugin.now,
  });

const jobsOf = (plugin: PluginContext): Job[] => [
  ...monitorJobs(() => plugin, plugin.log),
  wakeJob(plugin),
  directJob(plugin),
];

/** The host starts a new service on each config change, and may start a stopped one again. */
function serviceOf(plugin: PluginContext): Service {
  const { store, now, log } = plugin;
  let stop = async () => {};
  return {
    id: PLUGIN_ID,
    start() {
      if (plugin.config.accounts.length === 0) return;
      const stopping = new AbortController();
      const { hold, release } = claimant(store, "gateway", now);
      const options = { now, warn: log.warn, signal: stopping.signal, onDuty: () => hold(MONITOR_DUTY) };
      const loop = runLoop(jobsOf(plugin), options).finally(release);
      stop = () => {
        stopping.abort();
        return loop;
      };
    },
    stop: () => stop(),
  };
}

/** Polling, alerts and the chat command. */
export function registerMonitor(plugin: PluginContext): void {
  const { api } = plugin;
  api.registerService(serviceOf(plugin));
  api.registerCommand(poolCommand(plugin));
  api.on("heartbeat_prompt_contribution", (_, { runId }) => contributeToHeartbeat(plugin, runId));
}
