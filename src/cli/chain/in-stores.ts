// Cron jobs and session pins live in the host's databases, which only the host may change, so a fix is its command.
import type { Finding } from "../../../schemas/output/chain.ts";
import type { CronJob } from "../../config/host-stores/cron.ts";
import type { SessionPin } from "../../config/host-stores/session-pins.ts";
import type { Loaded } from "../../config/load.ts";
import { listSelectors, resolverFor } from "../../config/model-refs.ts";
import type { Target } from "../../config/model-target.ts";
import { adviceFor, findingOf, shellWord } from "./advice.ts";
import { inheritedChain } from "./in-config.ts";
import { judge, repair } from "./judge.ts";
import { type Link, linkerFor } from "./links.ts";

/** Many sessions share a few refs, so each is resolved once. */
function linksFor({ hostConfig, config }: Loaded) {
  const link = linkerFor(config);
  const targets = new Map<string, Target>();
  return (raw: string, agent: string | undefined, location: string): Link => {
    const target = targets.get(`${agent} ${raw}`) ?? resolverFor(hostConfig, agent)(raw);
    targets.set(`${agent} ${raw}`, target);
    return link(raw, target, location);
  };
}

function editCommand({ id, model, fallbacks }: CronJob, [first, ...rest]: Link[]): string {
  const texts = rest.map(({ raw }) => raw).join(",");
  return [
    `openclaw cron edit ${shellWord(id)}`,
    ...(model && first && first.raw !== model ? [`--model ${shellWord(first.raw)}`] : []),
    ...(fallbacks && texts !== fallbacks.join(",") ? [`--fallbacks ${shellWord(texts)}`] : []),
  ].join(" ");
}

export function auditCron(jobs: readonly CronJob[], loaded: Loaded): Finding[] {
  const link = linksFor(loaded);
  const selectors = listSelectors(loaded.hostConfig);
  return jobs.flatMap((job) => {
    const own = (raw: string) => link(raw, job.agent, `cron:${job.id}`);
    const primary = job.model ? [own(job.model)] : inheritedChain(selectors, linkerFor(loaded.config), job.agent);
    const chain = [...primary.slice(0, 1), ...(job.fallbacks ?? []).map(own)];
    const verdicts = judge(chain, loaded.config.pool?.id);
    return verdicts.map((verdict): Finding => {
      const canRepair = verdict.wanted ?? verdict.sibling;
      const fix = canRepair ? `run \`${editCommand(job, repair(chain, verdicts))}\`` : adviceFor(verdict);
      const problem = `${verdict.problem} (${job.enabled ? "" : "disabled "}job "${job.name ?? job.id}")`;
      return { ...findingOf(verdict, "cron", fix), problem, severity: job.enabled ? verdict.severity : "note" };
    });
  });
}

export function auditPins(pins: readonly SessionPin[], loaded: Loaded): Finding[] {
  const link = linksFor(loaded);
  return pins.flatMap(({ key, agent, ref, isAutomatic }): Finding[] => {
    const [verdict] = judge([link(ref, agent, `session:${key}`)], loaded.config.pool?.id);
    if (!verdict) return [];
    const params = shellWord(JSON.stringify({ key, model: verdict.wanted?.raw ?? null }));
    const command = `send \`/model ${verdict.wanted?.raw ?? "default"}\` in that chat, or run \`openclaw gateway call sessions.patch --params ${params}\``;
    const finding = findingOf(verdict, "session", verdict.severity === "fault" ? command : adviceFor(verdict));
    const problem = `${finding.problem} (left by a fallback; OpenClaw clears it)`;
    return [isAutomatic ? { ...finding, severity: "note", problem } : finding];
  });
}
