import type { Finding } from "../../../schemas/output/chain.ts";
import { type Edit, pathText } from "../../config/edit/steps.ts";
import type { Loaded } from "../../config/load.ts";
import { listModelEntries, listSelectors, resolverFor, type Selector } from "../../config/model-refs.ts";
import { adviceFor, findingOf, intendCommand } from "./advice.ts";
import { allowing, editsFor, isMain } from "./edits.ts";
import { judge, repair, type Verdict } from "./judge.ts";
import { type Link, type Linker, linkerFor } from "./links.ts";

export interface ConfigAudit {
  count: number;
  findings: Finding[];
  /** What repairs the fixable findings. */
  edits: Edit[];
}

/** Here the host calls a provider's API itself, and cannot use a CLI backend instead. */
const API_ONLY =
  /\.(imageModel|pdfModel|voiceModel|mediaModels\.\w+|preferredModel|tts\.summaryModel|reviewer\.model|compaction\.model)$/;

/** The refs that an agent's turns try, none of which a job or another setting may change. */
export function inheritedChain(selectors: readonly Selector[], link: Linker, agent?: string): Link[] {
  const isOwn = (own: Selector) => own.path.length === 4 && own.path[3] === "model" && own.agent === agent;
  const { refs = [] } = (agent && selectors.find(isOwn)) || selectors.find(isMain) || {};
  return refs.map((ref) => ({ ...link(ref.raw, ref, ""), isKept: true }));
}

/** Why a verdict's repair must be made by hand, if it must. */
function obstacleTo({ link, wanted }: Verdict, selector: Selector, { hostConfig }: Loaded): string | undefined {
  if (!wanted) return undefined;
  if (link.backend === "anthropic" && API_ONLY.test(`.${pathText(selector.path)}`)) {
    return `OpenClaw cannot use a CLI backend here, so remove it, or keep it with \`${intendCommand(link.location)}\``;
  }
  const { backend } = resolverFor(hostConfig, selector.agent)(wanted.raw);
  return backend === wanted.backend ? undefined : `set the agentRuntime.id for ${wanted.raw} to ${wanted.backend}`;
}

/** `/model <alias>` pins a session, and so takes it off the pool. */
function aliasFindings({ hostConfig, config }: Loaded, link: Linker): Finding[] {
  return listModelEntries(hostConfig).flatMap((entry) => {
    const [verdict] = entry.alias ? judge([link(entry.raw, entry, pathText(entry.path))], config.pool?.id) : [];
    if (!verdict?.wanted) return [];
    const problem = `has the alias ${entry.alias}, so \`/model ${entry.alias}\` takes a session off the pool`;
    const note = { ...verdict, severity: "note", kind: "alias", problem } as const;
    return [findingOf(note, "config", `move the alias to ${verdict.wanted.raw}`)];
  });
}

export function auditConfig(loaded: Loaded): ConfigAudit {
  const link = linkerFor(loaded.config);
  const selectors = listSelectors(loaded.hostConfig);
  const audit: ConfigAudit = { count: 0, findings: [], edits: [] };
  const wanted: { agent?: string; ref: string }[] = [];
  for (const selector of selectors) {
    const own = selector.refs.map((ref) => link(ref.raw, ref, pathText(ref.path)));
    // Fallbacks with no primary of their own follow the default one.
    const isHeadless = selector.refs[0]?.path.at(-2) === "fallbacks" && !isMain(selector);
    const chain = [...(isHeadless ? inheritedChain(selectors, link).slice(0, 1) : []), ...own];
    const fixable: Verdict[] = [];
    for (const verdict of judge(chain, loaded.config.pool?.id)) {
      const obstacle = obstacleTo(verdict, selector, loaded);
      const isFixable = !obstacle && (verdict.wanted ?? verdict.sibling) !== undefined;
      if (isFixable) fixable.push(verdict);
      const fix = obstacle ?? adviceFor(verdict);
      audit.findings.push({ ...findingOf(verdict, "config", fix), fixable: isFixable });
    }
    if (fixable.length > 0) audit.edits.push(...editsFor(selector, chain, repair(chain, fixable), loaded));
    wanted.push(...fixable.flatMap(({ wanted }) => (wanted ? [{ agent: selector.agent, ref: wanted.raw }] : [])));
    audit.count += own.length;
  }
  audit.findings.push(...aliasFindings(loaded, link));
  audit.edits.push(...allowing(wanted, loaded));
  return audit;
}
