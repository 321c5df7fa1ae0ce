import { EnvHttpProxyAgent, request } from "undici";
import { codeOf } from "../../../schemas/fault.ts";
import { type Answer, type Verdict, verdictOf } from "./answers.ts";
import type { Key } from "./keyring.ts";
import type { Call } from "./providers.ts";

const MAX_ANSWER_BYTES = 4 * 1024 * 1024;

export interface Asking {
  env: NodeJS.ProcessEnv;
  now: () => number;
  timeoutMs?: number;
  signal?: AbortSignal;
}

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** undici's `request` follows no redirect, so the key goes to this address and no other. */
async function send({ provider, secret }: Key, { url, body }: Call, { env, now }: Asking, signal: AbortSignal) {
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
    maxResponseSize: MAX_ANSWER_BYTES,
  });
  // The signal alone does not end a request that is still waiting for its tunnel.
  const stop = () => void dispatcher.destroy();
  signal.addEventListener("abort", stop);
  try {
    const response = await request(url, {
      dispatcher,
      signal,
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: {
        "user-agent": "multi-clawd",
        ...(body && { "content-type": "application/json" }),
        ...(provider.header ? { [provider.header]: secret } : { authorization: `Bearer ${secret}` }),
      },
    });
    const { statusCode: status, headers } = response;
    return { status, headers, body: parseBody(await response.body.text()), at: now() } satisfies Answer;
  } finally {
    signal.removeEventListener("abort", stop);
    await dispatcher.destroy();
  }
}

function describeSilence({ status }: Answer): string {
  if (status >= 300 && status < 400) return `it answered with a redirect (${status}), which is not followed`;
  if (status === 403) return "it answered 403; the key may be restricted";
  return status === 200 ? "its answer was not JSON" : `it answered ${status}`;
}

/** The provider's verdict on a key, or why there is none. Its own words are never kept: some quote the key. */
export async function ask(key: Key, call: Call, asking: Asking): Promise<Verdict | string> {
  const limit = AbortSignal.timeout(asking.timeoutMs ?? 15_000);
  try {
    const answer = await send(key, call, asking, asking.signal ? AbortSignal.any([limit, asking.signal]) : limit);
    return verdictOf(answer, call.read) ?? describeSilence(answer);
  } catch (error) {
    return limit.aborted ? "it did not answer in time" : `it could not be reached (${codeOf(error) ?? "no answer"})`;
  }
}
