import { isDeepStrictEqual } from "node:util";
import type { ExecuteContext, PrepareContext } from "../../schemas/host-backend.ts";
import { asList, asText, dig, type JsonObject } from "../../schemas/json.ts";
import type { Admitted } from "../claude/admit.ts";
import { launchEnv } from "../claude/launch.ts";
import { type Failure, isSubagent, Observer } from "../claude/observe.ts";
import { runAs } from "./admission.ts";
import { type Live, release } from "./live.ts";
import { withoutPrelude } from "./prompts.ts";
import { startFor } from "./resume.ts";
import type { Shared } from "./shared.ts";
import type { Thread } from "./thread.ts";

/** One turn of the host's, across all the accounts that try it. */
export interface TurnState {
  run: PrepareContext;
  /** The variables that the host's backend set for the model that was asked for. */
  modelEnv: string[];
  context: ExecuteContext;
  live: Live | undefined;
  thread: Thread;
  toolRan: boolean;
}

/** `records` are the error and the result, held back in case another account answers. */
export type Outcome = { kind: "answered" } | { kind: "failed"; failure: Failure; records: JsonObject[] };

function isWarmFor({ live, thread }: TurnState, { launch, model }: Admitted): boolean {
  const occupant = live?.occupant;
  if (!occupant || thread.midTurn || thread.fork || occupant.sessionId !== thread.sessionId) return false;
  return occupant.model === model && isDeepStrictEqual(occupant.launch, launch);
}

async function contextFor(shared: Shared, state: TurnState, admitted: Admitted): Promise<ExecuteContext> {
  const { live, thread, context } = state;
  if (isWarmFor(state, admitted)) {
    return { ...context, prompt: withoutPrelude(context.prompt), sessionId: thread.sessionId, useResume: true };
  }
  const { folder } = admitted.launch.account;
  await Promise.all([live?.vacate(), thread.sessionId && release(shared.lives, thread.sessionId)]);
  shared.plugin.store.folders.add(folder);
  const start = await startFor(shared, thread, context, folder);
  return { ...(live ? await live.forNewProcess(context) : context), ...start };
}

function noteProgress(state: TurnState, record: JsonObject): void {
  if (record.type !== "assistant" || record.error || dig(record, "message", "model") === "<synthetic>") return;
  state.thread = { sessionId: asText(record.session_id), midTurn: true };
  state.toolRan ||= asList(dig(record, "message", "content")).some((block) => dig(block, "type") === "tool_use");
}

/** Runs the turn, or what is left of it, on one account through the host's own transport. */
export async function* attempt(
  shared: Shared,
  state: TurnState,
  admitted: Admitted,
): AsyncGenerator<JsonObject, Outcome> {
  const { store, now } = shared.plugin;
  const { launch, model } = admitted;
  const { live } = state;
  const context = await contextFor(shared, state, admitted);
  const modelId = model === context.modelId ? state.run.modelId : model;
  const prepared = await shared.bundled.prepareExecution({
    ...runAs(state.run, launch),
    modelId,
    executionMode: "agent",
  });
  try {
    if (!prepared?.execute) throw new Error("This OpenClaw's Claude backend offers no transport.");
    const inherited = Object.entries(context.env).filter(([name]) => !state.modelEnv.includes(name));
    const env = { ...launchEnv(Object.fromEntries(inherited), { account: launch.account }), ...prepared.env };
    const observer = new Observer(model, now());
    let held: JsonObject[] = [];
    for await (const record of prepared.execute({ ...context, env, modelId: model, liveSession: live?.capability() })) {
      store.facts.record(launch.account.id, observer.read(record, now()));
      noteProgress(state, record);
      if (live && record.subtype === "init" && !isSubagent(record))
        live.occupant = { launch, model, sessionId: asText(record.session_id) };
      const isError =
        record.type === "result"
          ? record.is_error === true
          : record.type === "assistant" && record.error && !isSubagent(record);
      if (isError) held.push(record);
      else if (record.type !== "rate_limit_event") yield record;
      if (record.type === "result" && !isError) held = [];
    }
    const result = held.findLast(({ type }) => type === "result");
    if (!result) return { kind: "answered" };
    const text = asText(result.result) ?? asText(dig(result, "errors", 0)) ?? "Claude Code failed.";
    return { kind: "failed", failure: observer.failure ?? { kind: "other", text }, records: held };
  } finally {
    await prepared?.cleanup?.();
  }
}
