// Stand-ins for the twelve providers, reached only through the stand-in API's proxy.
import type { RequestListener } from "node:http";
import { StandInApi } from "../support/api/index.ts";

type Reply = [status: number, body?: unknown, headers?: Record<string, string>];

const groqQuota = {
  "x-ratelimit-limit-requests": "1000",
  "x-ratelimit-remaining-requests": "40",
  "x-ratelimit-reset-requests": "2h1m26.4s",
};
const mistralQuota = { "x-ratelimit-limit-tokens-month": "500000", "x-ratelimit-remaining-tokens-month": "0" };

const REPLIES: Record<string, Reply> = {
  "GET openrouter.ai/api/v1/key": [200, { data: { limit: 100, limit_remaining: 74.5, limit_reset: "monthly" } }],
  "GET api.deepseek.com/user/balance": [
    200,
    { is_available: true, balance_infos: [{ currency: "USD", total_balance: "0.42" }] },
  ],
  "GET api.groq.com/openai/v1/models": [200],
  "POST api.groq.com/openai/v1/chat/completions": [200, {}, groqQuota],
  "GET api.mistral.ai/v1/models": [200],
  "POST api.mistral.ai/v1/chat/completions": [429, {}, mistralQuota],
  "GET generativelanguage.googleapis.com/v1beta/models": [200],
  "POST api.cohere.com/v1/check-api-key": [200, { valid: true }],
  "GET api.together.ai/v1/whoami": [200],
  "GET api.cloudflare.com/client/v4/user/tokens/verify": [200, { result: { status: "active" } }],
  "GET huggingface.co/api/whoami-v2": [200],
  "GET api.replicate.com/v1/account": [200],
  "GET api.openai.com/v1/models": [200],
  "POST integrate.api.nvidia.com/v1/chat/completions": [200],
};

export const secretOf = (name: string) => `madeup-${name}-000000000000`;

export async function startProviders() {
  const seen: { host: string; call: string; secret: string }[] = [];
  /** Takes over a call. */
  const overrides: Record<string, Reply> = {};
  const serve: RequestListener = ({ method, url, headers }, response) => {
    const call = `${method} ${headers.host}${url!.split("?")[0]}`;
    const secret = String(headers["x-goog-api-key"] ?? headers.authorization?.replace("Bearer ", ""));
    seen.push({ host: headers.host!, call, secret });
    const reply = overrides[call] ?? REPLIES[call] ?? [404];
    response.writeHead(reply[0], reply[2]).end(JSON.stringify(reply[1] ?? {}));
  };
  const hosts = Object.keys(REPLIES).map((call) => call.split(/[ /]/)[1]);
  const api = await StandInApi.start(Object.fromEntries(hosts.map((host) => [host, serve])));
  return { api, seen, overrides };
}
