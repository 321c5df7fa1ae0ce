// Every place where openclaw.json names a model. The list follows the host's own `collectConfiguredModelRefs`.
import { asList, asText, dig, entriesOf, isObject } from "../../schemas/json.ts";
import { modelResolver, type Target } from "./model-target.ts";

export type KeyPath = readonly (string | number)[];

export interface ModelRef extends Target {
  /** Where the text is. */
  path: KeyPath;
  /** As written: `provider/model`, an alias or a bare model id. */
  raw: string;
}

/** One setting that selects a model: a single ref, or a primary with its fallbacks. */
export interface Selector {
  path: KeyPath;
  /** The agent that it belongs to. Absent for the defaults and for global settings. */
  agent?: string;
  /** Whether the host takes `{ primary, fallbacks }` here. */
  takesFallbacks: boolean;
  /** In the order that the host tries them. */
  refs: ModelRef[];
}

const MEDIA = ["imageModel", "voiceModel", "pdfModel", "mediaModels.*"];
const AGENT_CHAINS = ["model", ...MEDIA, "subagents.model", "tools.exec.reviewer.model"];
const AGENT_SINGLES = [
  ...["utilityModel", "heartbeat.model", "compaction.model", "compaction.memoryFlush.model", "tts.summaryModel"],
];
const GLOBAL_CHAINS = ["tools.exec.reviewer.model"];
const GLOBAL_SINGLES = [
  ...["tools.media.*.preferredModel", "channels.modelByChannel.*.*", "hooks.mappings.*.model", "hooks.gmail.model"],
  "tts.summaryModel",
  ...["channels.discord.voice", "channels.discord.accounts.*.voice"].flatMap((voice) => [
    `${voice}.model`,
    `${voice}.tts.summaryModel`,
  ]),
];

/** The paths below `base` that exist and fit a pattern, in which `*` is any key or position. */
function pathsOf(config: unknown, base: KeyPath, pattern: string): KeyPath[] {
  let paths = [base];
  for (const step of pattern.split(".")) {
    paths = paths.flatMap((path) => {
      const value = dig(config, ...path);
      const keys = Array.isArray(value) ? [...value.keys()] : entriesOf(value).map(([key]) => key);
      return keys.filter((key) => step === "*" || key === step).map((key) => [...path, key]);
    });
  }
  return paths;
}

/** `agents.defaults`, then each agent's entry. Like the host, this reads `list` only where there is no `entries`. */
export function agentScopes(config: unknown): { path: KeyPath; agent?: string }[] {
  const pattern = dig(config, "agents", "entries") === undefined ? "list.*" : "entries.*";
  const agents = pathsOf(config, ["agents"], pattern).map((path) => ({
    path,
    agent: typeof path[2] === "string" ? path[2] : asText(dig(config, ...path, "id")),
  }));
  return [{ path: ["agents", "defaults"] }, ...agents];
}

/** Resolves refs as one agent, or the defaults, would see them. */
export function resolverFor(config: unknown, agent?: string): (raw: string) => Target {
  const scopes = agentScopes(config).filter(
    (scope, index) => index === 0 || (agent !== undefined && scope.agent?.toLowerCase() === agent.toLowerCase()),
  );
  return modelResolver(
    config,
    scopes.reverse().map(({ path }) => dig(config, ...path)),
  );
}

/** Every setting in the host's config that selects a model, with aliases and `agentRuntime` resolved. */
export function listSelectors(config: unknown): Selector[] {
  const within = (base: KeyPath, agent: string | undefined, chains: string[], singles: string[]) => {
    const resolve = resolverFor(config, agent);
    const selectorAt = (path: KeyPath, takesFallbacks: boolean): Selector => {
      const value = dig(config, ...path);
      const fallbacks = asList(dig(value, "fallbacks")).map((_, index) => [...path, "fallbacks", index]);
      const refs = (isObject(value) ? [[...path, "primary"], ...fallbacks] : [path]).flatMap((at) => {
        const raw = asText(dig(config, ...at))?.trim();
        return raw ? [{ path: at, raw, ...resolve(raw) }] : [];
      });
      return { path, agent, takesFallbacks, refs };
    };
    return [...chains, ...singles].flatMap((pattern) =>
      pathsOf(config, base, pattern).map((path) => selectorAt(path, chains.includes(pattern))),
    );
  };
  return [
    ...agentScopes(config).flatMap(({ path, agent }) => within(path, agent, AGENT_CHAINS, AGENT_SINGLES)),
    ...within([], undefined, GLOBAL_CHAINS, GLOBAL_SINGLES),
  ].filter(({ refs }) => refs.length > 0);
}

/** The keys of every `models` map. They select nothing themselves, but carry an alias or a runtime for a ref. */
export function listModelEntries(config: unknown): (ModelRef & { agent?: string; alias?: string })[] {
  return agentScopes(config).flatMap(({ path: base, agent }) => {
    const resolve = resolverFor(config, agent);
    return pathsOf(config, base, "models.*").map((path) => {
      const raw = String(path.at(-1));
      return { path, raw, agent, alias: asText(dig(config, ...path, "alias")), ...resolve(raw) };
    });
  });
}
