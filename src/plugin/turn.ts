import { messageOf } from "../../schemas/fault.ts";
import type { JsonObject } from "../../schemas/json.ts";
import { movesOn } from "../claude/observe.ts";
import { keepWarm, takeSeat } from "../pool/decide.ts";
import { describeChoice } from "../pool/describe.ts";
import { admitRun, requestFor } from "./admission.ts";
import { attempt, type TurnState } from "./attempt.ts";
import { type Conversation, conversationOf } from "./conversation.ts";
import { exhaustedMessage, failedResult, stoppedResult } from "./endings.ts";
import { Live } from "./live.ts";
import type { Route } from "./routes.ts";
import type { Shared } from "./shared.ts";
import { findThread } from "./thread.ts";

/** Why no account finished the turn, and the records that tell the host. */
interface Unanswered {
  why: string;
  records: JsonObject[];
}

/** Tries one account after another until the turn is answered, none is left, or it fails for a reason that all share. */
async function* tryAccounts(
  shared: Shared,
  route: Route,
  state: TurnState,
  conversation: Conversation | undefined,
): AsyncGenerator<JsonObject, Unanswered | undefined> {
  const { plugin } = shared;
  const { context, run } = state;
  const skip: { account: string; model?: string; detail: string }[] = [];
  const turn = {
    ...requestFor(plugin, route, run, context.modelId),
    conversation: conversation?.key ?? context.sessionId,
    skip,
  };
  for (;;) {
    const choice = await admitRun(plugin, route, run, turn, { cwd: context.cwd, warm: state.live?.occupant?.launch });
    context.abortSignal?.throwIfAborted();
    if (choice.kind === "exhausted") {
      const why = exhaustedMessage(choice, turn.model, plugin.now());
      return { why, records: [failedResult(why)] };
    }
    takeSeat(plugin.store, turn, choice, plugin.now());
    if (choice.basis === "paid" || choice.model !== turn.model)
      plugin.log.warn(describeChoice(choice, turn.model, plugin.now()));

    const { thread } = state;
    const outcome = yield* attempt(shared, state, choice);
    keepWarm(plugin.store, turn, choice, plugin.now());
    if (outcome.kind === "answered") return undefined;
    const { failure, records } = outcome;
    if (!movesOn(failure)) return { why: failure.text, records };
    plugin.log.info(`${choice.account} could not finish a turn: ${failure.text}`);
    // A long turn can outlast a limit, so once work was done the accounts that failed earlier are judged afresh.
    if (state.thread !== thread) skip.length = 0;
    skip.push({
      account: choice.account,
      model: failure.kind === "limit" ? choice.model : undefined,
      detail: failure.text,
    });
    // Even if the next choice is this account again, its process remembers the refused prompt.
    await state.live?.vacate();
  }
}

/** One turn of a backend. The host sees a single stream, however many accounts it takes. */
export async function* runTurn(
  shared: Shared,
  route: Route,
  turn: Pick<TurnState, "run" | "modelEnv" | "context">,
): AsyncGenerator<JsonObject> {
  const { context, run } = turn;
  const conversation = context.sessionId ? conversationOf(context.systemPrompt) : undefined;
  const thread = await findThread(shared, route.id, conversation, context);
  const live = context.liveSession && (await Live.enter(shared.lives, context, context.liveSession));
  const state: TurnState = { ...turn, live, thread, toolRan: thread.midTurn === true };
  const hostSessionId = conversation?.hostSessionId;
  const leaveUnfinished = () =>
    hostSessionId &&
    shared.unfinished.set(hostSessionId, { backend: route.id, thread: state.thread, isLatestRun: true });
  const stop = (why: string) => {
    // The host binds the session that a result names, and `claude-cli`'s must not become ours.
    if (state.thread.fork) leaveUnfinished();
    return stoppedResult(why, state.thread.fork ? undefined : state.thread.sessionId);
  };
  try {
    const unanswered = yield* tryAccounts(shared, route, state, conversation);
    if (!unanswered) return void (hostSessionId && shared.unfinished.delete(hostSessionId));
    if (!state.toolRan) return yield* unanswered.records;
    const hostConfig = shared.plugin.api.runtime.config.current();
    if (!conversation || !shared.chains.staysWithUs(hostConfig, conversation, route.id, run.modelId)) {
      return yield stop(unanswered.why);
    }
    await live?.vacate();
    leaveUnfinished();
    yield* unanswered.records;
  } catch (error) {
    if (!state.toolRan || context.abortSignal?.aborted) throw error;
    yield stop(messageOf(error));
  } finally {
    live?.leave();
  }
}
