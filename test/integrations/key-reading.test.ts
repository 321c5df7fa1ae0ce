import * as fc from "fast-check";
import { expect, test } from "vitest";
import { verdictOf } from "../../src/integrations/keys/answers.ts";
import { findKeys } from "../../src/integrations/keys/env-file.ts";
import { findProvider, PROVIDERS } from "../../src/integrations/keys/providers.ts";

const KEY = "madeup0000000000000000";
const found = (text: string) =>
  findKeys(text).map(({ key, note }) => (key ? `${key.provider.id} ${key.secret}` : note));

test.each([
  `GROQ_API_KEY=${KEY}`,
  `\ufeffGROQ_API_KEY=${KEY}\r\n`,
  `  export GROQ_API_KEY = "${KEY}"  # free tier`,
  `groq_api='${KEY}'`,
  `groq api key: ${KEY}`,
  `groqApiKey=" ${KEY} "`,
  `$env:GROQ_KEY_2 = "${KEY}"`,
  `set GROQ2=${KEY}`,
  `set "GROQ_API_KEY=${KEY}"`,
  `export GROQ_API_KEY="${KEY}";`,
  `  "GROQ_API_KEY": "${KEY}",`,
  `  - GROQ_API_KEY=${KEY}`,
  `GROQ_API_KEY=“${KEY}”`,
  `API_KEY_GROQ=${KEY}`,
  `# GROQ_API_KEY=old\nGROQ_MODEL=some-model-with-a-long-name\nDATABASE_PASSWORD=${KEY}\nGROQ_API_KEY_WORK=${KEY}`,
])("%j gives the key", (text) => expect(found(text)).toEqual([`groq ${KEY}`]));

test.each([
  ["OPENAI_ORG_ID=abc", "an id"],
  ["OPENAI_API_KEY=proj_abcdefghijklmnopqrstuvwx", "an id"],
  [`cloudflare_api=${"0123456789abcdef".repeat(2)}`, "an id"],
  ["mistral_api=123e4567-e89b-12d3-a456-426614174000", "an id"],
  ["GEMINI_API_KEY=gen-lang-client-0123456789", "an id"],
  ["GROQ_API_KEY=your_api_key_goes_here", "placeholder"],
  ["GROQ_API_KEY=", "empty"],
  [`OPENAI_API_KEY=sk-ant-${KEY}`, "not a key of OpenAI"],
  [`OPENAI_API_KEY=sk-or-v1-${KEY}`, "openrouter sk-or"],
  [`OPENAI_API_KEY=sk-${KEY}\nOPENAI_BASE_URL=https://llm.example/v1`, "another service"],
  [`OPENAI_API_KEY=sk-${KEY}\nOPENAI_API_BASE=localhost:4000`, "another service"],
  [`OPENAI_API_KEY=sk-${KEY}\nOPENAI_BASE_URL=$LLM/v1`, "another service"],
  [`OPENAI_API_KEY=sk-${KEY}\nBASE_URL=https://llm.example`, "another service"],
  [`OPENAI_API_KEY=${KEY}\nAZURE_OPENAI_ENDPOINT=https://mine.openai.azure.com`, "another service"],
  [`OPENAI_API_KEY=sk-${"0123456789abcdef".repeat(2)}`, "not a key of OpenAI"],
  [`OPENAI_API_KEY=sk-${KEY.slice(0, 20)}T3BlbkFJ${KEY}\nBASE_URL=https://shop.example`, "openai sk-"],
  [`TOGETHER_API_KEY=${KEY}\nTOGETHER_BASE_URL=https://api.together.xyz/v1`, `together ${KEY}`],
  [`GOOGLE_API_KEY=AIza${KEY}`, "gemini AIza"],
  [`GOOGLE_SECRET=${KEY}`, "if it is a key of Gemini"],
  [`CF_ACCESS_TOKEN=${KEY}`, "if it is a key of Cloudflare"],
  [`CLOUDFLARE_SECRET_ACCESS_KEY=${KEY}`, "if it is a key of Cloudflare"],
  [`GOOGLE_MAPS_API_KEY=AIza${KEY}`, "if it is a key of Gemini"],
  [`OPENAI_WEBHOOK_SECRET=${KEY}`, "if it is a key of OpenAI"],
  [`AZURE_OPENAI_API_KEY=${KEY}\nLLM_KEY=gsk_${KEY}`, "groq gsk_"],
])("%j reaches no provider that it does not belong to", (text, outcome) => {
  expect(found(text)).toEqual([expect.stringContaining(outcome)]);
});

test.each([`hf_${KEY}`, `for work hf_${KEY}`, `hf_${KEY}: my token`])("%j gives a key that is no name", (text) => {
  expect(findKeys(`# hf_${KEY}0\n${text}`)).toMatchObject([{ variable: "(no name)", key: { secret: `hf_${KEY}` } }]);
});

test("a name that is used twice gives both keys", () => {
  expect(found(`groq=${KEY}1\ngroq=${KEY}2`)).toEqual([`groq ${KEY}1`, `groq ${KEY}2`]);
});

const SATURDAY = Date.UTC(2027, 0, 2, 12);
const capped = (limit_reset: string) => ({ data: { limit: 10, limit_remaining: 0, limit_reset } });

test.each([
  ["openrouter", 200, capped("weekly"), { status: "exhausted", refillsAt: Date.UTC(2027, 0, 4) }],
  ["openrouter", 200, capped("daily"), { refillsAt: Date.UTC(2027, 0, 3) }],
  ["openrouter", 200, capped("hourly"), { refillsAt: undefined }],
  ["openrouter", 200, { data: { limit: null } }, { status: "ok", note: expect.stringContaining("no cap") }],
  ["deepseek", 200, { is_available: false }, { status: "exhausted" }],
  ["gemini", 400, { error: { details: [{ reason: "API_KEY_INVALID" }] } }, { status: "invalid" }],
  ["openai", 401, { error: { message: "Missing scopes: api.model.read" } }, { status: "ok" }],
  ["cohere", 200, { valid: false }, { status: "invalid" }],
  ["cloudflare", 200, { result: { status: "expired" } }, { status: "invalid" }],
])("%s answering %i %j is read", (id, status, body, verdict) => {
  expect(verdictOf({ status, body, headers: {}, at: SATURDAY }, findProvider(id).free?.read)).toMatchObject(verdict);
});

test.each([
  ["gemini", 400, { error: { status: "FAILED_PRECONDITION" } }],
  ["openai", 403, {}],
  ["groq", 429, {}],
  ["together", 503, {}],
  ["replicate", 200, undefined],
])("%s answering %i %j gives no guess", (id, status, body) => {
  expect(verdictOf({ status, body, headers: {}, at: 0 }, findProvider(id).free?.read)).toBeUndefined();
});

test("a spent minute does not leave a key exhausted for longer", () => {
  const headers = { "x-ratelimit-limit-req-minute": "60", "x-ratelimit-remaining-req-minute": "0" };
  const verdict = verdictOf({ status: 429, body: {}, headers, at: 0 }, findProvider("mistral").spending?.read);
  expect(verdict).toMatchObject({ status: "exhausted", refillsAt: 60_000 });
});

test("any answer at all is read without inventing a figure", async () => {
  const property = fc.property(fc.constantFrom(...PROVIDERS), fc.jsonValue(), (provider, body) => {
    expect(verdictOf({ status: 200, body, headers: {}, at: 0 }, provider.free?.read)?.left).toBeUndefined();
  });
  await fc.assert(property, { seed: 6 });
});
