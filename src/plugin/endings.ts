// How a turn ends when no account finishes it.
import type { JsonObject } from "../../schemas/json.ts";
import type { Exhausted } from "../pool/choose.ts";
import { describeChoice } from "../pool/describe.ts";

const LIMITED = "multi-clawd rate limit:";
const LOCKED_OUT = "multi-clawd has no usable login:";

export function failoverReasonOf(message: string): "rate_limit" | "auth" | undefined {
  if (message.includes(LIMITED)) return "rate_limit";
  return message.includes(LOCKED_OUT) ? "auth" : undefined;
}

export const exhaustedMessage = (choice: Exhausted, model: string, now: number) =>
  `${choice.returns ? LIMITED : LOCKED_OUT} ${describeChoice(choice, model, now)}`;

const result = (text: string, sessionId: string | undefined, isError: boolean): JsonObject => ({
  type: "result",
  subtype: "success",
  is_error: isError,
  result: text,
  session_id: sessionId,
});

/** The host goes on to the next model in the chain. */
export const failedResult = (message: string) => result(message, undefined, true);

/** An answer rather than an error, because after an error the host would send the prompt to its next model again. */
export const stoppedResult = (why: string, sessionId: string | undefined) =>
  result(
    `⚠️ This turn stopped partway. Tools have already run, so it was not started again on another model. Say "continue" to pick it up.\n\n${why}`,
    sessionId,
    false,
  );
