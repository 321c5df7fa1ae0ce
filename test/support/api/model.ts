// The stand-in's "model". It is steered by the prompt, so that a test reads as a conversation:
//   #word            is repeated in every later answer, in order, which shows the history that arrived
//   [[Tool {json}]]  calls that tool, once for each time that the text appears in the history
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";

export type Block = { type: "text"; text: string } | { type: "tool_use"; name: string; input: unknown };

export const blocksOf = (message: any): any[] =>
  typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;

/** What the user said, without the reminders that Claude Code adds. */
export const userTexts = (messages: any[]): string[] =>
  messages
    .filter(({ role }) => role === "user")
    .flatMap(blocksOf)
    .flatMap((block) => (block.type === "text" && !block.text.startsWith("<system-reminder>") ? [block.text] : []));

export const tagsOf = (messages: any[]) =>
  userTexts(messages).flatMap((text) => text.match(/(?<!\S)#[a-z][\w-]*/g) ?? []);

export function answer(account: string, { messages, tools }: any): Block[] {
  const calls = userTexts(messages).flatMap((text) => [...text.matchAll(/\[\[(\w+) (\{.*?\})\]\]/gs)]);
  const made = messages.flatMap(blocksOf).filter(({ type }: any) => type === "tool_use").length;
  const call = tools?.length ? calls[made] : undefined;
  if (!call) return [{ type: "text", text: [`${account} answers`, ...tagsOf(messages)].join(" ") }];
  return [
    { type: "text", text: "Working on it." },
    { type: "tool_use", name: call[1], input: JSON.parse(call[2]) },
  ];
}

/** Sends a reply as server-sent events. With `cut`, the connection drops after the first text. */
export function streamReply(response: ServerResponse, body: any, reply: Block[], cut = false): void {
  const id = () => randomUUID().replaceAll("-", "");
  const content = reply.map((block) => (block.type === "tool_use" ? { ...block, id: `toolu_${id()}` } : block));
  const stop_reason = reply.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const usage = { input_tokens: 10, output_tokens: 5 };
  const message = { id: `msg_${id()}`, type: "message", role: "assistant", model: body.model, usage };
  response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
  if (!body.stream) return void response.end(JSON.stringify({ ...message, content, stop_reason }));

  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send("message_start", { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of content.entries()) {
    const isText = block.type === "text";
    send("content_block_start", { index, content_block: isText ? { ...block, text: "" } : { ...block, input: {} } });
    const delta = isText
      ? { type: "text_delta", text: block.text }
      : { type: "input_json_delta", partial_json: JSON.stringify(block.input) };
    send("content_block_delta", { index, delta });
    if (cut) return void setTimeout(() => response.destroy(), 50);
    send("content_block_stop", { index });
  }
  send("message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
  send("message_stop");
  response.end();
}
