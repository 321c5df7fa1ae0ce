import { DECLARED_IDS } from "../../../schemas/catalog.ts";
import type { Config } from "../../../schemas/config/checked.ts";
import type { Target } from "../../config/model-target.ts";
import { directMembers } from "../../integrations/direct/order.ts";
import { membersOf } from "../../pool/members.ts";
import { familyOf, isClaudeModel, modelKey } from "../../pool/model.ts";

/**
 * What serves a ref. `member` is an account of the pool and `account` any other of ours; `unknown` is one of our ids
 * that is not configured; `outside` is the host's own Claude backend or API; `resold` is Claude from another provider.
 */
type Route = "pool" | "member" | "account" | "unknown" | "outside" | "resold" | "other";

/** One ref of a chain. */
export interface Link extends Target {
  raw: string;
  location: string;
  route: Route;
  /** The user means it to be as it is, or it belongs to another setting, so it is neither reported nor changed. */
  isKept: boolean;
}

export type Linker = (raw: string, target: Target, location: string) => Link;

export const isOurs = ({ route }: Link) => route === "pool" || route === "member" || route === "account";

export const isClaude = (link: Link) => link.route !== "other";

const FAMILIES = ["haiku", "sonnet", "opus", "fable"];

/** Whether one Claude model is of a lower family than another, or an older one of the same family. */
export function isLowerTier(model: string, than: string): boolean {
  const [own = -1, other = -1] = [model, than].map((id) => FAMILIES.indexOf(familyOf(id)));
  if (own !== other) return own >= 0 && own < other;
  const [ownVersion = 0, otherVersion = 0] = [model, than].map((id) =>
    Number(/\d+(-\d+)?/.exec(modelKey(id))?.[0].replace("-", ".")),
  );
  return ownVersion < otherVersion;
}

export function linkerFor(config: Config): Linker {
  const routes = new Map<string | undefined, Route>([
    ...DECLARED_IDS.map((id) => [id, "unknown"] as const),
    ...config.accounts.map(({ id }) => [id, "account"] as const),
    ...membersOf(config).map(({ id }) => [id, "member"] as const),
    ...(config.pool ? [[config.pool.id, "pool"] as const] : []),
    ["claude-cli", "outside"],
    ["anthropic", "outside"],
  ]);
  const routeOf = ({ provider, backend, model }: Target): Route => {
    const route = routes.get(provider);
    // The host binds an `agentRuntime` only to refs of that backend's own provider.
    if (route) return backend === provider ? route : "outside";
    if (provider === undefined) return isClaudeModel(model) ? "outside" : "other";
    return /(^|[/.])claude-/i.test(model) ? "resold" : "other";
  };

  const hasDirectRoute = directMembers(config).length > 0;
  const marks = config.chain?.intended ?? [];
  const isIntended = (raw: string, { provider, model }: Target, location: string) =>
    marks.some(
      (mark) =>
        (location.startsWith(mark) && /^($|[.[])/.test(location.slice(mark.length))) ||
        [raw, `${provider}/${model}`, `${provider}/*`].some((ref) => ref.toLowerCase() === mark.toLowerCase()),
    );
  return (raw, target, location) => ({
    ...target,
    raw,
    location,
    route: routeOf(target),
    isKept: isIntended(raw, target, location) || (hasDirectRoute && target.backend === "anthropic"),
  });
}
