// Transcript rows in the shape that Claude Code writes, for cases that need set times or sizes.
import { randomUUID } from "node:crypto";

export interface Place {
  session: string;
  cwd: string;
  at: number;
}

const row = ({ session, cwd, at }: Place, fields: object) =>
  `${JSON.stringify({
    parentUuid: randomUUID(),
    isSidechain: false,
    ...fields,
    uuid: randomUUID(),
    timestamp: new Date(at).toISOString(),
    cwd,
    sessionId: session,
  })}\n`;

export const promptRow = (place: Place, content: unknown = "go on") =>
  row(place, { type: "user", message: { role: "user", content } });

export const toolResultRow = (place: Place, content: string) =>
  promptRow(place, [{ tool_use_id: `toolu_${randomUUID()}`, type: "tool_result", content }]);

export function answerRow(
  place: Place,
  { id = `msg_${randomUUID()}`, model = "claude-opus-5", output = 5, text = "ok" } = {},
) {
  const usage = {
    input_tokens: 10,
    cache_creation_input_tokens: 100,
    cache_read_input_tokens: 1000,
    output_tokens: output,
  };
  return row(place, {
    message: { id, role: "assistant", model, usage, content: [{ type: "text", text }] },
    type: "assistant",
  });
}
