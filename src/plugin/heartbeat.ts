import { monitorSettings } from "../../schemas/config/monitor.ts";
import type { Job } from "../monitor/loop.ts";
import { linesOf, markTold, newsFor } from "../monitor/news.ts";
import type { PluginContext } from "./context.ts";

const ROUTE = "heartbeat";
/** Longer than the host lets a heartbeat run by default. */
const GIVE_UP_MS = 15 * 60_000;

const INSTRUCTION =
  "multi-clawd, which manages the Claude accounts that you run on, has news for the operator. " +
  "Pass each line on in your reply to this heartbeat. Do not run the commands yourself.";

const heartbeatNews = (plugin: PluginContext) =>
  monitorSettings(plugin.config).heartbeat ? newsFor(plugin, ROUTE) : undefined;

/** Calls back if the run ends well. */
function afterRun({ api }: PluginContext, runId: string, served: () => void): void {
  const unsubscribe = api.runtime.events.onAgentEvent(({ runId: id, stream, data }) => {
    if (id !== runId || stream !== "lifecycle" || (data.phase !== "end" && data.phase !== "error")) return;
    unsubscribe();
    clearTimeout(timer);
    if (data.phase === "end" && !data.aborted) served();
  });
  const timer = setTimeout(unsubscribe, GIVE_UP_MS).unref();
}

/** Adds the news to a heartbeat's prompt. It counts as told once a model has answered, so a failed heartbeat loses nothing. */
export function contributeToHeartbeat(plugin: PluginContext, runId: string | undefined) {
  const news = heartbeatNews(plugin);
  if (!news) return undefined;
  const told = () => markTold(plugin.store, ROUTE, news);
  if (runId) afterRun(plugin, runId, told);
  else told();
  return { appendContext: [INSTRUCTION, ...linesOf(news).map((line) => `- ${line}`)].join("\n") };
}

/** Asks once for an early heartbeat for each new alert, since the next may be an hour off. Withdrawals can wait. */
export function wakeJob(plugin: PluginContext): Job {
  let asked = new Set<string>();
  const run = async () => {
    const raised = heartbeatNews(plugin)?.raised ?? [];
    // With the pool out, the heartbeat would most likely fail.
    if (raised.some(({ kind }) => kind === "exhausted")) return;
    if (raised.some(({ key }) => !asked.has(key))) {
      plugin.api.runtime.system.requestHeartbeat({ source: "other", intent: "event", reason: "multi-clawd alert" });
    }
    asked = new Set(raised.map(({ key }) => key));
  };
  return { name: ROUTE, everyMs: 0, run };
}
