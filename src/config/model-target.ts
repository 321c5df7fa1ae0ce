import { asList, asText, dig, entriesOf } from "../../schemas/json.ts";

/** What a model ref comes to. */
export interface Target {
  /** In lower case. Absent for a bare model id that nothing in the config places. */
  provider?: string;
  model: string;
  /** The auth profile in a trailing `@name`. */
  profile?: string;
  /** What runs the turn: the `agentRuntime.id` that applies, and otherwise the provider. */
  backend?: string;
}

/** The host gives these entries an alias when they have none. */
const IMPLIED_ALIASES = new Map([
  ["anthropic/claude-opus-5", "opus"],
  ["anthropic/claude-sonnet-5", "sonnet"],
]);

function split(ref: string): Target {
  // `@20260101` is a version, not a profile.
  const [, provider, model = "", profile] = /^(?:([^/]+)\/)?(.*?)(?:@(?!\d{8})([^/]+))?$/s.exec(ref.trim()) ?? [];
  return { provider: provider?.trim().toLowerCase(), model: model.trim(), profile };
}

const same = (a: string | undefined, b: string) => a?.trim().toLowerCase() === b.toLowerCase();

function runtimeOf(entry: unknown): string | undefined {
  const id = asText(dig(entry, "agentRuntime", "id"))
    ?.trim()
    .toLowerCase();
  return id === "auto" || id === "default" ? undefined : id;
}

/** Resolves refs as the host does. `scopes` are the agent's entry and then `agents.defaults`. */
export function modelResolver(config: unknown, scopes: readonly unknown[]): (raw: string) => Target {
  const entries = scopes
    .flatMap((scope) => entriesOf(dig(scope, "models")))
    .map(([key, entry]) => ({
      ...split(key),
      alias: asText(dig(entry, "alias")) ?? IMPLIED_ALIASES.get(key),
      runtime: runtimeOf(entry),
    }));
  const providers = entriesOf(dig(config, "models", "providers"));

  function place(written: Target): Target {
    const { provider, model } = written;
    const whole = provider ? `${provider}/${model}` : model;
    const aliased = entries.find(
      (entry) => same(entry.alias, whole) || (entry.provider === provider && same(entry.alias, model)),
    );
    if (aliased) return { ...written, provider: aliased.provider, model: aliased.model };
    if (provider) return written;
    const owners = new Set(entries.filter((entry) => same(entry.model, model)).map((entry) => entry.provider));
    return owners.size === 1 ? { ...written, provider: [...owners][0] } : written;
  }

  return (raw) => {
    const target = place(split(raw));
    const { provider, model } = target;
    const declared = providers.find(([id]) => same(provider, id))?.[1];
    const runtimeFor = (name: string) =>
      entries.find((entry) => entry.runtime && entry.provider === provider && same(entry.model, name))?.runtime;
    const row = asList(dig(declared, "models")).find((entry) => same(asText(dig(entry, "id")), model));
    const runtime = runtimeFor(model) ?? runtimeOf(row) ?? runtimeFor("*") ?? runtimeOf(declared);
    // `openclaw` is the host's own runtime, which calls the provider's API.
    return { ...target, backend: runtime === undefined || runtime === "openclaw" ? provider : runtime };
  };
}
