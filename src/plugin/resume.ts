import { randomUUID } from "node:crypto";
import type { ExecuteContext } from "../../schemas/host-backend.ts";
import { ALLOW_ACCOUNT_SWITCH } from "../claude/features.ts";
import { handOver } from "../claude/handover.ts";
import { readTail } from "../claude/tail.ts";
import { CONTINUATION, withoutPrelude } from "./prompts.ts";
import type { Shared } from "./shared.ts";
import { type Thread, transcriptOf } from "./thread.ts";

const FORK = "--fork-session";
const RESUME_AT = "--resume-session-at";

type Start = Pick<ExecuteContext, "args" | "prompt" | "sessionId" | "useResume">;

const withoutBranching = (args: readonly string[]) =>
  args.filter((arg, index) => arg !== FORK && arg !== RESUME_AT && args[index - 1] !== RESUME_AT);

/** How a new process in `folder` takes a turn up: hands the transcript over, and leaves refused prompts out. */
export async function startFor(shared: Shared, thread: Thread, turn: ExecuteContext, folder: string): Promise<Start> {
  const { plugin } = shared;
  const transcript = thread.sessionId && transcriptOf(plugin, thread.sessionId, turn.cwd);
  const tail = transcript && (await readTail(transcript.file, CONTINUATION));
  if (!transcript || !tail || tail.rest.kind === "empty") {
    if (thread.midTurn) throw new Error("Its transcript is missing, so no other account can continue it.");
    if (thread.sessionId && !transcript)
      plugin.log.warn(`the transcript of ${thread.sessionId} is missing; starting without its history`);
    // An id works once, even if its first turn was refused.
    return {
      args: withoutBranching(turn.args),
      prompt: turn.prompt,
      sessionId: turn.sessionId && randomUUID(),
      useResume: false,
    };
  }

  await handOver(transcript, folder);
  const keepsHostBranching = !thread.midTurn && turn.useResume && thread.sessionId === turn.sessionId;
  const args = keepsHostBranching ? [...turn.args] : withoutBranching(turn.args);
  const resumeAt = tail.refused.at(-1)?.before;
  if (resumeAt && !args.includes(RESUME_AT)) args.push(RESUME_AT, resumeAt);
  if (thread.fork) args.push(FORK);
  if ((await shared.flags()).has(ALLOW_ACCOUNT_SWITCH)) args.push(ALLOW_ACCOUNT_SWITCH);
  return {
    args,
    prompt: thread.midTurn ? CONTINUATION : withoutPrelude(turn.prompt),
    sessionId: thread.sessionId,
    useResume: true,
  };
}
