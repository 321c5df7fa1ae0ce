import { realpath } from "node:fs/promises";
import type { AccountReport } from "../../schemas/output/overview.ts";
import { inspect, skipsOf } from "../claude/inspect.ts";
import { ANY_MODEL, readOverview } from "../claude/overview.ts";
import { currentAlerts } from "../monitor/alerts.ts";
import { decide } from "../pool/decide.ts";
import { describeChoice, duration, percent } from "../pool/describe.ts";
import { membersOf, projectFor } from "../pool/members.ts";
import { isPinned, policyOf } from "../pool/policy.ts";
import type { ChatCommand, ChatContext } from "./api.ts";
import type { PluginContext } from "./context.ts";

/** Narrow enough for a phone. It has ids only, since others in a group chat see the reply too. */
function tableOf(accounts: readonly AccountReport[], now: number): string {
  const lines = accounts.flatMap(({ id, status, windows, pooled, readAt }) => {
    const width = Math.max(...windows.map(({ name }) => name.length));
    const read = readAt === undefined ? "never read" : `read ${duration(Math.max(0, now - readAt))} ago`;
    return [
      `${id}: ${status.kind}${pooled ? "" : ", not in the pool"}, ${read}`,
      ...windows.map(({ name, used, resetsAt }) => {
        const amount = used === undefined ? "warned" : `${percent(used).padStart(4)} used`;
        return `  ${name.padEnd(width)} ${amount}${resetsAt ? `, resets in ${duration(resetsAt - now)}` : ""}`;
      }),
    ];
  });
  return ["```", ...lines, "```"].join("\n");
}

async function reply(plugin: PluginContext, { args, agentId, sessionKey, config: hostConfig }: ChatContext) {
  const { api, store, config } = plugin;
  const asked = args?.trim().split("/").at(-1);
  if (asked && !/^[\w.[\]-]{1,80}$/.test(asked)) return "Usage: /pool [model]";
  if (config.accounts.length === 0) return "There are no accounts yet; run `multi-clawd setup`.";

  const now = plugin.now();
  const model = asked || store.seats.latest(sessionKey ?? "")?.model || ANY_MODEL;
  const { resolveAgentWorkspaceDir, resolveAgentDir } = api.runtime.agent;
  const workspaceDir = resolveAgentWorkspaceDir(hostConfig, agentId ?? "main");
  const project = projectFor(config, await realpath(workspaceDir).catch(() => workspaceDir));
  const { accounts, pool } = await readOverview(store, config, now, { model, project });

  const members = membersOf(config, project);
  const mayDegrade = !isPinned(config.pool, { workspaceDir, agentDir: resolveAgentDir(hostConfig, agentId ?? "main") });
  const skip = skipsOf(await inspect(store, members, now));
  const turn = { model, origin: "gateway" as const, conversation: sessionKey, mayDegrade, skip };
  const choice = decide(store, members, policyOf(config.pool), turn, now);
  const alerts = currentAlerts(config, store.facts.evidence(), now);
  return [
    pool ? `Pool ${pool.id}, strategy ${pool.strategy}, for ${model}` : "There is no pool yet.",
    tableOf(accounts, now),
    ...(pool ? [describeChoice(choice, model, now)] : []),
    ...alerts.map(({ text }) => `Alert: ${text}`),
  ].join("\n");
}

/** The host answers a command without a model, so this works while the pool is out. */
export const poolCommand = (plugin: PluginContext): ChatCommand => ({
  name: "pool",
  description: "Show the Claude accounts' quota, and which serves the next turn",
  acceptsArgs: true,
  requireAuth: true,
  handler: async (context) => ({ text: await reply(plugin, context) }),
});
