import { asList, asText, dig, type JsonObject } from "../../schemas/json.ts";
import { rowsFromEnd, timeOf } from "./rows.ts";

/** How a conversation's transcript ends. */
export interface Tail {
  /**
   * The prompts at the end that got nothing but an API error, the latest first. They stay in the transcript, so sending
   * one again shows it twice, unless the session is resumed with `--resume-session-at <before>`.
   */
  refused: { text: string; before: string | undefined }[];
  /** What comes before those. `interrupted`: a turn that did some work and never finished. */
  rest: { kind: "empty" } | { kind: "settled"; at: number } | { kind: "interrupted"; at: number; prompt: string };
}

const blocksOf = (row: JsonObject) => asList(dig(row, "message", "content"));
const hasBlock = (row: JsonObject, type: string) => blocksOf(row).some((block) => dig(block, "type") === type);

/** A tool's result, or the report of a subagent or background task: the turn's own work, coming back to the model. */
const isReport = (row: JsonObject) =>
  hasBlock(row, "tool_result") || dig(row, "origin", "kind") === "task-notification";

const isPrompt = (row: JsonObject) => row.type === "user" && !row.isCompactSummary && !isReport(row);

const textOf = (row: JsonObject) =>
  asText(dig(row, "message", "content")) ??
  blocksOf(row)
    .flatMap((block) => asText(dig(block, "text")) ?? [])
    .join("\n");

/** The messages of the latest branch, from the last to the first. */
async function* messagesFromEnd(file: string): AsyncGenerator<JsonObject> {
  let wanted: unknown;
  for await (const row of rowsFromEnd(file)) {
    if (!row.uuid || !("parentUuid" in row) || row.isSidechain || (wanted && row.uuid !== wanted)) continue;
    const isFiller = row.isMeta || (!row.error && dig(row, "message", "model") === "<synthetic>");
    if ((row.type === "user" || row.type === "assistant") && !isFiller) yield row;
    wanted = row.parentUuid;
    if (!wanted) return;
  }
}

/** `continuation` is the prompt that the caller sends to carry a turn on; it is looked through to find the real one. */
export async function readTail(file: string, continuation?: string): Promise<Tail> {
  const refused: Tail["refused"] = [];
  let failed = false;
  let stoppedAt: number | undefined;
  for await (const row of messagesFromEnd(file)) {
    if (stoppedAt !== undefined) {
      if (!isPrompt(row) || textOf(row) === continuation) continue;
      return { refused, rest: { kind: "interrupted", at: stoppedAt, prompt: textOf(row) } };
    }
    if (row.type === "assistant" && row.error) failed = true;
    else if (failed && isPrompt(row)) {
      refused.push({ text: textOf(row), before: asText(row.parentUuid) });
      failed = false;
    } else {
      const at = timeOf(row) || 0;
      if (!failed && !isReport(row) && !hasBlock(row, "tool_use")) return { refused, rest: { kind: "settled", at } };
      stoppedAt = at;
    }
  }
  return {
    refused,
    rest: stoppedAt === undefined ? { kind: "empty" } : { kind: "interrupted", at: stoppedAt, prompt: "" },
  };
}
