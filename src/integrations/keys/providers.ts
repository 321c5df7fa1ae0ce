import { Fault } from "../../../schemas/fault.ts";
import {
  cloudflareStatus,
  cohereValidity,
  counters,
  deepSeekBalance,
  geminiRefusal,
  openAiScopes,
  openRouterLimit,
  type Reader,
} from "./answers.ts";

export interface Call {
  url: string;
  /** Makes it a POST. */
  body?: object;
  read?: Reader;
}

export interface Provider {
  id: string;
  label: string;
  /** How it is written in a variable's name, besides its id. */
  aliases?: string[];
  /** A name for it that other services' variables have too. */
  sharedName?: string;
  /** A start that only this provider's keys have. */
  prefix?: RegExp;
  /** The header that carries the key, when it is not a bearer token. */
  header?: string;
  /** Costs nothing. */
  free?: Call;
  /** The same check for a token that an account owns, tried when the first rejects it. */
  forAccount?: (accountId: string) => Call;
  /** Spends one request of one token. */
  spending?: Call;
}

const oneToken = (base: string, model: string, read?: Reader): Call => ({
  url: `${base}/chat/completions`,
  body: { model, max_tokens: 1, messages: [{ role: "user", content: "hi" }] },
  read,
});

const GROQ = "https://api.groq.com/openai/v1";
const MISTRAL = "https://api.mistral.ai/v1";
const CLOUDFLARE = "https://api.cloudflare.com/client/v4";

export const PROVIDERS: readonly Provider[] = [
  {
    id: "openrouter",
    label: "OpenRouter",
    aliases: ["open_router"],
    prefix: /^sk-or-/,
    free: { url: "https://openrouter.ai/api/v1/key", read: openRouterLimit },
  },
  {
    id: "deepseek",
    label: "DeepSeek",
    aliases: ["deep_seek"],
    free: { url: "https://api.deepseek.com/user/balance", read: deepSeekBalance },
  },
  {
    id: "groq",
    label: "Groq",
    prefix: /^gsk_/,
    free: { url: `${GROQ}/models` },
    spending: oneToken(GROQ, "openai/gpt-oss-20b", counters({ requests: "requests a day" })),
  },
  {
    id: "mistral",
    label: "Mistral",
    aliases: ["mistralai"],
    free: { url: `${MISTRAL}/models` },
    spending: oneToken(
      MISTRAL,
      "mistral-small-latest",
      counters({ "tokens-month": "tokens a month", "req-minute": "requests a minute" }),
    ),
  },
  {
    id: "gemini",
    label: "Gemini",
    aliases: ["google_gemini", "google_generative", "google_genai"],
    sharedName: "google",
    header: "x-goog-api-key",
    free: { url: "https://generativelanguage.googleapis.com/v1beta/models?pageSize=1", read: geminiRefusal },
  },
  {
    id: "cohere",
    label: "Cohere",
    sharedName: "co",
    free: { url: "https://api.cohere.com/v1/check-api-key", body: {}, read: cohereValidity },
  },
  {
    id: "together",
    label: "Together",
    aliases: ["togetherai"],
    prefix: /^tgp_v1_/,
    free: { url: "https://api.together.ai/v1/whoami" },
  },
  {
    id: "cloudflare",
    label: "Cloudflare",
    sharedName: "cf",
    prefix: /^cf[ua]t_/,
    free: { url: `${CLOUDFLARE}/user/tokens/verify`, read: cloudflareStatus },
    forAccount: (id) => ({ url: `${CLOUDFLARE}/accounts/${id}/tokens/verify`, read: cloudflareStatus }),
  },
  {
    id: "huggingface",
    label: "Hugging Face",
    aliases: ["hugging_face", "huggingfacehub", "hf"],
    prefix: /^hf_/,
    free: { url: "https://huggingface.co/api/whoami-v2" },
  },
  { id: "replicate", label: "Replicate", prefix: /^r8_/, free: { url: "https://api.replicate.com/v1/account" } },
  {
    id: "openai",
    label: "OpenAI",
    aliases: ["open_ai"],
    prefix: /^sk-((proj|svcacct|admin)-|\w{20}T3BlbkFJ)/,
    free: { url: "https://api.openai.com/v1/models", read: openAiScopes },
  },
  {
    id: "nvidia",
    label: "NVIDIA",
    aliases: ["nvidia_nim"],
    sharedName: "nim",
    prefix: /^nvapi-/,
    // Its model list answers without a key, so it proves nothing.
    spending: oneToken("https://integrate.api.nvidia.com/v1", "meta/llama-3.1-8b-instruct"),
  },
];

export function findProvider(name: string): Provider {
  const wanted = name.toLowerCase().replace(/[\s-]/g, "_");
  const provider = PROVIDERS.find(({ id, aliases = [], sharedName }) => [id, ...aliases, sharedName].includes(wanted));
  if (provider) return provider;
  // The argument is not repeated: it could be a key, given in the wrong place.
  throw new Fault(`The provider must be one of ${PROVIDERS.map(({ id }) => id).join(", ")}`, {
    call: true,
    next: "multi-clawd keys add --help",
  });
}
