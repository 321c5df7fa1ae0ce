// What is wrong with one chain of refs, and the chain that would be right.
import type { Finding } from "../../../schemas/output/chain.ts";
import { claudeCodeId, modelKey } from "../../pool/model.ts";
import { isClaude, isLowerTier, isOurs, type Link } from "./links.ts";

export interface Verdict extends Pick<Finding, "severity" | "kind" | "problem"> {
  link: Link;
  /** The pool's ref that should stand in its place. */
  wanted?: Link;
  /** For a tier drop, the sibling that should come first. */
  sibling?: Link;
}

const sameModel = (a: Link, b: Link) => modelKey(a.model) === modelKey(b.model);

function onPool(link: Link, pool: string): Link {
  const model = claudeCodeId(link.model);
  return { ...link, raw: `${pool}/${model}`, provider: pool, backend: pool, model, route: "pool" };
}

function whyOutside({ provider, backend }: Link): string {
  if (provider === undefined) return "names no provider, so it does not reach the pool";
  if (backend === "claude-cli") return "runs on OpenClaw's own Claude backend, with one login and no pool";
  if (backend === provider) return "goes to Anthropic's API with the host's own credential, not to the pool";
  return `has agentRuntime ${backend}, which OpenClaw does not apply to ${provider} refs`;
}

function routeVerdict(link: Link, chain: readonly Link[], pool: string | undefined): Verdict | undefined {
  const before = chain.slice(0, chain.indexOf(link));
  const wanted = pool === undefined ? undefined : onPool(link, pool);
  if (link.route === "unknown") {
    // Its work may have been kept apart on purpose, so it is not moved into the pool unasked.
    return { link, severity: "fault", kind: "unknown-account", problem: `names ${link.provider}, which is not set up` };
  }
  // Whatever follows one of our backends is a last resort.
  if (!wanted || before.some(isOurs)) return undefined;
  if (link.route === "outside") return { link, wanted, severity: "fault", kind: "bypass", problem: whyOutside(link) };
  if (link.route === "resold") {
    return { link, severity: "note", kind: "other-provider", problem: `is Claude billed by ${link.provider}` };
  }
  if (link.route === "pool" || !isOurs(link)) return undefined;
  if (chain.some((other) => isOurs(other) && other.provider !== link.provider)) return undefined;
  const problem = `uses only ${link.provider}, so that account's limit stops it`;
  return link.route === "member"
    ? { link, wanted, severity: "fault", kind: "one-account", problem }
    : { link, severity: "note", kind: "one-account", problem };
}

/** An account further on that still has the higher model of a ref before this one. */
function siblingAfter(link: Link, chain: readonly Link[]): Link | undefined {
  const at = chain.indexOf(link);
  const higher = chain.slice(0, at).filter((other) => isClaude(other) && isLowerTier(link.model, other.model));
  const wasTried = (later: Link) =>
    higher.some(
      (other) =>
        sameModel(other, later) &&
        (other.provider === later.provider || (other.route === "pool" && later.route === "member")),
    );
  if (!isClaude(link) || link.isKept) return undefined;
  return chain
    .slice(at + 1)
    .find((later) => isOurs(later) && higher.some((other) => sameModel(other, later)) && !wasTried(later));
}

export function judge(chain: readonly Link[], pool: string | undefined): Verdict[] {
  return chain.flatMap((link) => {
    const verdict = link.isKept ? undefined : routeVerdict(link, chain, pool);
    const sibling = siblingAfter(link, chain);
    const problem = `steps down a tier while ${sibling?.raw} is still untried`;
    const drop = sibling && ({ link, sibling, severity: "fault", kind: "tier-drop", problem } as const);
    return [verdict ?? [], drop ?? []].flat();
  });
}

/** No route is lost where the pool already has that model: the ref stays, behind the pool, as a last resort. */
export function repair(chain: readonly Link[], verdicts: readonly Verdict[]): Link[] {
  const repaired = [...chain];
  for (const { link, wanted } of verdicts) {
    if (!wanted) continue;
    const at = repaired.indexOf(link);
    const twin = repaired.findIndex((other) => other.route === "pool" && sameModel(other, wanted));
    if (twin < 0) repaired[at] = wanted;
    else if (twin > at) repaired.splice(at, 0, ...repaired.splice(twin, 1));
  }
  for (let at = 0; at < repaired.length; at += 1) {
    const sibling = siblingAfter(repaired[at] as Link, repaired);
    if (sibling) repaired.splice(at, 0, ...repaired.splice(repaired.indexOf(sibling), 1));
  }
  return repaired;
}
