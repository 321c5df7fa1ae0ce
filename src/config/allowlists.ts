import { asList, asText, dig, entriesOf } from "../../schemas/json.ts";
import { agentScopes, type KeyPath, resolverFor } from "./model-refs.ts";

/** What `/model` and `--model` may name. */
export interface Allowlist {
  path: KeyPath;
  agent?: string;
  /** `provider/model`, or a prefix that ends in `*`. Never empty, since an empty list allows all. */
  refs: string[];
}

/** Before `modelPolicy`, the keys of `agents.defaults.models` were the list, and they still are until it is migrated. */
function legacyList(hostConfig: unknown): Allowlist {
  const path = ["agents", "defaults", "models"];
  const isMigrated =
    dig(hostConfig, "meta", "migrations", "modelPolicyAllowlist") === true ||
    dig(hostConfig, "agents", "defaults", "modelPolicy") !== undefined;
  return { path, refs: isMigrated ? [] : entriesOf(dig(hostConfig, ...path)).map(([key]) => key) };
}

export function allowlistsOf(hostConfig: unknown): Allowlist[] {
  const explicit = agentScopes(hostConfig).map(({ path: scope, agent }) => {
    const path = [...scope, "modelPolicy", "allow"];
    const targets = asList(dig(hostConfig, ...path)).flatMap((raw) => asText(raw) ?? []);
    const refs = targets.map(resolverFor(hostConfig, agent)).map(({ provider, model }) => `${provider}/${model}`);
    return { path, agent, refs };
  });
  return [legacyList(hostConfig), ...explicit].filter(({ refs }) => refs.length > 0);
}

export const allows = ({ refs }: Allowlist, ref: string) =>
  refs.some((own) => own === ref || (own.endsWith("/*") && ref.startsWith(own.slice(0, -1))));
