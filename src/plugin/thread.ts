// Which Claude session holds a conversation. The host binds one to each backend id and knows of no link between them.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ExecuteContext } from "../../schemas/host-backend.ts";
import { readTail, type Tail } from "../claude/tail.ts";
import { findTranscript, recentTranscripts, type Transcript } from "../claude/transcripts.ts";
import { BUNDLED_ID } from "./chains.ts";
import type { PluginContext } from "./context.ts";
import { bindingsOf, type Conversation } from "./conversation.ts";
import { CONTINUATION, isRetryOf } from "./prompts.ts";
import type { Shared } from "./shared.ts";

/** A fallback follows its failure within this time. */
const FALLBACK_MS = 120_000;

export interface Thread {
  /** The session to resume; absent to begin a new one. */
  sessionId?: string;
  /** The session is `claude-cli`'s, which may write to it again, so ours branches off. */
  fork?: boolean;
  /** Another backend began this very turn there and did some of its work. */
  midTurn?: boolean;
}

/** A turn that a backend left half done. The host binds no session when a turn fails, and may not try the next backend. */
export interface Unfinished {
  backend: string;
  thread: Thread;
  /** No other run of the conversation has begun since, so the next may be this turn's fallback. */
  isLatestRun: boolean;
}

export function transcriptOf(
  { config, paths, store }: PluginContext,
  sessionId: string,
  cwd: string,
): Transcript | undefined {
  const folders = [...config.accounts.map(({ folder }) => folder), join(paths.home, ".claude"), ...store.folders.all()];
  return findTranscript([...new Set(folders)], sessionId, cwd);
}

async function mentions(file: string, text: string): Promise<boolean> {
  const input = createReadStream(file, { end: 16 * 1024 * 1024 });
  try {
    for await (const line of createInterface({ input })) if (line.includes(text)) return true;
    return false;
  } finally {
    input.destroy();
  }
}

/** The host binds no session when a first turn fails. Claude Code's copy of the system prompt says whose it was. */
async function unboundBundledSession({ paths, now }: PluginContext, { key, hostSessionId }: Conversation, cwd: string) {
  const mark = hostSessionId ? `sessionId=${hostSessionId} | ` : `session=${key} | `;
  for (const { file, sessionId } of await recentTranscripts(join(paths.home, ".claude"), cwd, now() - FALLBACK_MS)) {
    if (await mentions(file, mark)) return sessionId;
  }
  return undefined;
}

/** The session that a turn should run in: the latest among this backend's and those of backends joined to it. */
export async function findThread(
  shared: Shared,
  backend: string,
  conversation: Conversation | undefined,
  turn: ExecuteContext,
): Promise<Thread> {
  const { plugin, chains, unfinished } = shared;
  const own: Thread = turn.useResume ? { sessionId: turn.sessionId } : {};
  if (!conversation) return own;

  const hostConfig = plugin.api.runtime.config.current();
  const bindings = bindingsOf(plugin.api, conversation);
  const bound = own.sessionId ?? bindings.get(backend);
  const followsBundled = chains.precedes(hostConfig, conversation, BUNDLED_ID, backend);
  // As a last resort `claude-cli` starts with no history, so what it said then must not replace the conversation.
  if (bound && !followsBundled) bindings.delete(BUNDLED_ID);
  const isJoined = (id: string) => chains.joins(hostConfig, conversation, id, backend);
  const others = [...bindings].filter(([id, sessionId]) => sessionId !== bound && isJoined(id));

  const left = conversation.hostSessionId ? unfinished.get(conversation.hostSessionId) : undefined;
  const isHandedOn = left?.isLatestRun === true && left.backend !== backend;
  if (left) left.isLatestRun = false;
  const unbound =
    followsBundled && !bindings.has(BUNDLED_ID) && (await unboundBundledSession(plugin, conversation, turn.cwd));
  const candidates = [
    ...(left && (left.backend === backend || isJoined(left.backend))
      ? [{ ...left.thread, mayBeMidTurn: isHandedOn, onlyMidTurn: false }]
      : []),
    ...(unbound ? [{ sessionId: unbound, fork: true, mayBeMidTurn: true, onlyMidTurn: true }] : []),
    ...others.map(([id, sessionId]) => ({
      sessionId,
      fork: id === BUNDLED_ID,
      mayBeMidTurn: id === BUNDLED_ID && followsBundled,
      onlyMidTurn: false,
    })),
  ];
  if (candidates.length === 0) return own;

  const tailOf = async (sessionId: string | undefined): Promise<Tail> => {
    const transcript = sessionId && transcriptOf(plugin, sessionId, turn.cwd);
    return transcript ? readTail(transcript.file, CONTINUATION) : { refused: [], rest: { kind: "empty" } };
  };
  // A session that the host has dropped on purpose still competes, and if it is the latest the turn starts afresh.
  const { rest: ownRest } = await tailOf(bound);
  let latest = { thread: own, at: ownRest.kind === "empty" ? -1 : ownRest.at };
  for (const { sessionId, fork, mayBeMidTurn, onlyMidTurn } of candidates) {
    const tail = await tailOf(sessionId);
    const { rest } = tail;
    if (rest.kind === "empty" || rest.at < latest.at) continue;
    if (mayBeMidTurn && isRetryOf(turn.prompt, tail)) return { sessionId, fork, midTurn: true };
    if (!onlyMidTurn && rest.at > latest.at) latest = { thread: { sessionId, fork }, at: rest.at };
  }
  return latest.thread;
}
