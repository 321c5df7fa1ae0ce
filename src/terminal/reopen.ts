import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import {
  type Argument,
  flagValue,
  OPENING_FLAGS,
  withFlag,
  withoutFlags,
  withPermissionMode,
} from "../claude/arguments.ts";
import { handOver } from "../claude/handover.ts";
import { findTranscript, type Transcript } from "../claude/transcripts.ts";

/** What a conversation has reached, where that is known. */
export interface Reached {
  transcript: Transcript | undefined;
  model: string | undefined;
  permissionMode: string | undefined;
}

/** Hands a conversation from one account to the next. Undefined when it has no transcript. */
export async function takeAlong(id: string | undefined, from: Account, to: Account, cwd: string) {
  const transcript = id ? findTranscript([from.folder], id, cwd) : undefined;
  if (transcript) await handOver(transcript, to.folder);
  return transcript;
}

/** The first launch's flags, for a later one. The prompt is left out, so that nothing runs twice. */
export function reopeningArguments(args: readonly Argument[], { transcript, model, permissionMode }: Reached) {
  // With nothing to resume yet, a name or a worktree is still to be made.
  const dropped = transcript
    ? OPENING_FLAGS
    : OPENING_FLAGS.filter((flag) => flag !== "--name" && flag !== "--worktree");
  const flags = withoutFlags(args, ...dropped).filter(({ flag }) => flag);
  // `opusplan` is two models, and only one of them shows at a time.
  const isPair = flagValue(args, "--model")?.startsWith("opusplan") && /opus|sonnet/.test(model ?? "");
  const resumed = withFlag(withFlag(flags, "--model", isPair ? undefined : model), "--resume", transcript?.sessionId);
  return withPermissionMode(resumed, permissionMode);
}

const NAMES_FILES = /^--(mcp-config|plugin-dir|agents|[a-z-]+-file)$/;

/** The arguments for a launch in another directory than they were typed in. */
export const withWholePaths = (args: readonly Argument[]): Argument[] =>
  args.map((each) => {
    if (!each.flag || !NAMES_FILES.test(each.flag)) return each;
    const values = each.values.map((value) => (existsSync(value) ? resolve(value) : value));
    return { ...each, values, words: [each.flag, ...values] };
  });
