// What was done, read from transcripts: each prompt, and each model request that was answered.
import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../schemas/fault.ts";
import { asList, asNumber, asText, dig, type JsonObject, parseObject } from "../../schemas/json.ts";
import { lineBatches } from "./lines.ts";
import { timeOf } from "./rows.ts";
import { entriesIn } from "./transcripts.ts";

interface Tokens {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

interface Moment {
  /** The same in every copy of a transcript, and in a fork of it. */
  id: string;
  at: number;
  /** A subagent's requests carry the session that started it. */
  session: string;
  cwd: string;
}

type Prompt = Moment & { kind: "prompt" };
export type ModelRequest = Moment & { kind: "request"; model: string; tokens: Tokens; subagent: boolean };
type Activity = Prompt | ModelRequest;

/** With one of the folders that hold it. After a handover that need not be the account that paid. */
export type Found = Activity & { folder: string };

export interface ScanOptions {
  /** Epoch milliseconds. */
  since: number;
  /** Called after each file, with the share of all bytes that has been read. */
  onProgress?: (share: number) => void;
  /** Called for a file or folder that cannot be read, which is then passed over. */
  onUnreadable?: (path: string, code: string | undefined) => void;
}

/** Rows in the user's name that the user did not send: slash-command echoes, shell escapes, notices. */
const NOT_A_PROMPT = /^(<(command-name|local-command-|bash-|task-notification)|\[Request interrupted)/;

function isPrompt(row: JsonObject): boolean {
  if (row.isMeta || row.isSidechain || row.isCompactSummary || row.promptSource === "system") return false;
  const content = dig(row, "message", "content");
  if (asList(content).some((block) => dig(block, "type") === "tool_result")) return false;
  return !NOT_A_PROMPT.test(asText(content) ?? asText(dig(content, 0, "text")) ?? "");
}

/** One absurd figure in a damaged row would spoil every sum that it entered. */
const MAX_TOKENS = 1e9;
const LAST_DATE = Date.UTC(9999, 0);

function activityOf(row: JsonObject): Activity | undefined {
  const id = asText(dig(row, "message", "id")) ?? asText(row.uuid);
  const at = timeOf(row);
  const session = asText(row.sessionId);
  if (!id || !session || !(at < LAST_DATE)) return undefined;
  const cwd = asText(row.cwd) ?? "";
  if (row.type === "user") return isPrompt(row) ? { kind: "prompt", id, at, session, cwd } : undefined;

  const model = asText(dig(row, "message", "model"));
  // Claude Code writes its own error messages as answers from the model `<synthetic>`.
  if (row.type !== "assistant" || !model || model === "<synthetic>") return undefined;
  const count = (key: string) => {
    const figure = asNumber(dig(row, "message", "usage", `${key}_tokens`)) ?? 0;
    return figure > 0 && figure < MAX_TOKENS ? Math.round(figure) : 0;
  };
  const tokens = {
    input: count("input"),
    output: count("output"),
    cacheWrite: count("cache_creation_input"),
    cacheRead: count("cache_read_input"),
  };
  return { kind: "request", id, at, session, cwd, model, tokens, subagent: row.isSidechain === true };
}

// Inside a JSON string these quotes would be escaped, so no quoted text can match.
const TOOL_RESULT = Buffer.from('"type":"tool_result"');
const USAGE = Buffer.from('put_tokens":');
const USER = Buffer.from('"type":"user"');
const HEAD_BYTES = 320;

/** Most bytes are tool results and request dumps, which are not worth parsing. */
const mayCount = (line: Buffer) =>
  !line.subarray(0, HEAD_BYTES).includes(TOOL_RESULT) && (line.includes(USAGE) || line.includes(USER));

async function activityIn(file: string, since: number): Promise<Iterable<Activity>> {
  // An answer takes a row for each of its blocks, and only the last is sure to have the final counts.
  const byId = new Map<string, Activity>();
  for await (const lines of lineBatches(file)) {
    for (const line of lines) {
      const activity = mayCount(line) ? activityOf(parseObject(line.toString()) ?? {}) : undefined;
      if (activity && activity.at >= since) byId.set(activity.id, activity);
    }
  }
  return byId.values();
}

function passOver(path: string, error: unknown, { onUnreadable }: ScanOptions): never[] {
  if (codeOf(error) !== "ENOENT") onUnreadable?.(path, codeOf(error));
  return [];
}

function transcriptsUnder(path: string, options: ScanOptions): { file: string; stats: Stats }[] {
  try {
    if (path.endsWith(".jsonl")) return [{ file: path, stats: statSync(path) }];
    return entriesIn(path)
      .filter((entry) => entry.isDirectory() || entry.name.endsWith(".jsonl"))
      .flatMap(({ name }) => transcriptsUnder(join(path, name), options));
  } catch (error) {
    return passOver(path, error, options);
  }
}

/**
 * Everything done in these account folders since a time, once each, however many folders or forks hold it. It comes
 * file by file, not in order of time. Memory grows only by an id for each.
 */
export async function* scanActivity(folders: readonly string[], options: ScanOptions): AsyncGenerator<Found> {
  const found = folders
    .flatMap((folder) => transcriptsUnder(join(folder, "projects"), options).map((each) => ({ ...each, folder })))
    .filter(({ stats }) => stats.mtimeMs >= options.since);
  // Windows inode numbers can lose digits, so the size and time are part of the key.
  const byInode = new Map(
    found.map((each) => [`${each.stats.dev} ${each.stats.ino} ${each.stats.size} ${each.stats.mtimeMs}`, each]),
  );
  // A fork repeats its parent's rows under its own session id; the older file gets them.
  const files = [...byInode.values()].sort((a, b) => a.stats.birthtimeMs - b.stats.birthtimeMs);
  const total = files.reduce((sum, { stats }) => sum + stats.size, 0);

  const seen = new Set<string>();
  let read = 0;
  for (const { file, stats, folder } of files) {
    for (const activity of await activityIn(file, options.since).catch((error) => passOver(file, error, options))) {
      if (seen.has(activity.id)) continue;
      seen.add(activity.id);
      yield Object.assign(activity, { folder });
    }
    read += stats.size;
    options.onProgress?.(read / (total || 1));
  }
}
