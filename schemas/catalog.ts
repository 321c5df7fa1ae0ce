import { POOL_DEFAULTS } from "./config/pool.ts";

/** Backend ids that the manifest declares. Any other id needs a `models.providers.<id>` entry to appear in a chain. */
export const DECLARED_IDS = [POOL_DEFAULTS.id, ...Array.from({ length: 9 }, (_, index) => `claw${index + 1}`)];

/** Tells the host that a backend needs no API key. Not a secret. */
export const AUTH_MARKER = "multi-clawd:claude-code-login";

/** A catalog must name an endpoint. Ours is never called, and cannot resolve. */
export const NO_ENDPOINT = { api: "anthropic-messages", baseUrl: "https://multi-clawd.invalid" };

export const DEFAULT_CONTEXT_WINDOW = 200_000;
const LARGE = 1_000_000;

/** The sizes that a user can pick between in the host, by the host's own ids. */
const CHOICES = [
  { id: "200k", label: "200K", contextWindow: DEFAULT_CONTEXT_WINDOW },
  { id: "1m", label: "1M", contextWindow: LARGE },
];

const KNOWN_MODELS = [
  "claude-fable-5-1",
  "claude-fable-5",
  "claude-opus-5-6",
  "claude-opus-5-5",
  "claude-opus-5",
  "claude-sonnet-5",
  "claude-opus-4-8",
  "claude-opus-4-7",
  "claude-opus-4-6",
  "claude-sonnet-4-6",
  "claude-haiku-4-5",
];

/** Through Claude Code, generation 5 and later has a million tokens; so has any id that ends in `[1m]`. */
export function contextWindowOf(model: string): number {
  const generation = Number(/^claude-[a-z]+-(\d+)/.exec(model)?.[1] ?? (/^(fable|opus|sonnet)$/.test(model) ? 5 : 0));
  return model.endsWith("[1m]") || (generation >= 5 && !model.includes("haiku")) ? LARGE : DEFAULT_CONTEXT_WINDOW;
}

function catalogRow(id: string) {
  const contextWindow = contextWindowOf(id);
  return {
    id,
    name: id,
    reasoning: true,
    input: ["text", "image"],
    contextWindow,
    ...(contextWindow === LARGE && { contextWindows: CHOICES, contextWindowDefault: "1m" }),
    maxTokens: id.includes("haiku") ? 64_000 : 128_000,
  };
}

export const catalogRows = (extra: readonly string[] = []) => [...new Set([...KNOWN_MODELS, ...extra])].map(catalogRow);
