// The user's own work as turns for the simulator. The provider publishes no formula for quota, so API prices stand in.
import type { Workload } from "../../schemas/workload.ts";
import { familyOf, modelKey } from "../pool/model.ts";
import { type ModelRequest, type ScanOptions, scanActivity } from "./activity.ts";

/** As multiples of a plain input token. A write is to the one-hour cache. */
const PRICE = { cacheRead: 0.1, cacheWrite: 2, output: 5 };
const MODEL_WEIGHTS = new Map([
  ["haiku", 0.2],
  ["sonnet", 0.6],
]);

export const COST_ASSUMPTION =
  "Each model request is a turn, costed like the API: a cached token 0.1, a new one 2, an output token 5; Sonnet counts 0.6 and Haiku 0.2 of any other model. Work that limits kept you from doing is not in a transcript.";

type Request = Pick<ModelRequest, "at" | "session" | "model" | "tokens" | "subagent">;

/** `at` counts from `start`. A request that was cold in life still gets the cost that it would have had warm. */
function turnsOf(requests: readonly Request[], start: number): Workload["turns"] {
  const contexts = new Map<string, number>();
  return requests.map(({ at, session: own, model, tokens, subagent }) => {
    const session = `${own} ${modelKey(model)}${subagent ? " subagents" : ""}`;
    const context = tokens.input + tokens.cacheWrite + tokens.cacheRead;
    const before = contexts.get(session) ?? 0;
    contexts.set(session, context);
    // A context that shrank was compacted, and subagents share none.
    const cached = Math.max(tokens.cacheRead, subagent || context < before ? 0 : before);
    const weight = MODEL_WEIGHTS.get(familyOf(model)) ?? 1;
    const costWith = (read: number) =>
      weight * (read * PRICE.cacheRead + (context - read) * PRICE.cacheWrite + tokens.output * PRICE.output);
    return { at: (at - start) / 1000, session, warmCost: costWith(cached), coldCost: costWith(0) };
  });
}

/** The requests in these folders' transcripts, in order. `start` is when the first was made. */
export async function readTurns(folders: readonly string[], options: ScanOptions & { until: number }) {
  const requests: Request[] = [];
  for await (const activity of scanActivity(folders, options)) {
    if (activity.kind !== "request" || activity.at > options.until) continue;
    const { at, session, model, tokens, subagent } = activity;
    requests.push({ at, session, model, tokens, subagent });
  }
  requests.sort((a, b) => a.at - b.at);
  const start = requests[0]?.at ?? options.until;
  return { start, turns: turnsOf(requests, start) };
}
