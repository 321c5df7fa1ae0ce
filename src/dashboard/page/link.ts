import type { Action, History, Snapshot } from "../../../schemas/dashboard.ts";

const READ_LIMIT_MS = 10_000;

/** The server answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

async function call<T>(secret: string | null, path: string, body?: object): Promise<T | undefined> {
  const options = body
    ? { method: "POST", body: JSON.stringify(body) }
    : { signal: AbortSignal.timeout(READ_LIMIT_MS) };
  const response = await fetch(`api/${path}`, { ...options, headers: { authorization: `Bearer ${secret}` } });
  if (response.status === 204) return undefined;
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.message, response.status);
  return answer;
}

/** The key is after the # of the address, a part that the browser sends to nobody. */
export async function openLink() {
  const params = new URLSearchParams(location.hash.slice(1));
  const bought = params.has("ticket") && (await call<{ key: string }>(params.get("ticket"), "key", {}).catch(() => {}));
  if (bought) {
    params.delete("ticket");
    params.set("key", bought.key);
    history.replaceState(null, "", `#${params}`);
  }
  const key = params.get("key");
  return {
    /** Undefined when nothing has changed since that version. */
    state: (version: string) => call<{ version: string; snapshot: Snapshot }>(key, `state?version=${version}`),
    history: (window: string) => call<History>(key, `history?window=${window}`),
    act: (action: Action) => call<{ message?: string }>(key, "action", action),
  };
}

export type Link = Awaited<ReturnType<typeof openLink>>;
