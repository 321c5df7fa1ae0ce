import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { asNumber, asText, parseObject } from "../../../schemas/json.ts";
import type { Ask } from "../ask.ts";

/** A longer request is dropped, and its hook then does nothing. */
const MAX_REQUEST_BYTES = 16 * 1024 * 1024;

function askOf(line: string): Ask | undefined {
  const { kind, ...fields } = parseObject(line) ?? {};
  const [text, size] = [(key: string) => asText(fields[key]), (key: string) => asNumber(fields[key]) ?? 0];
  if (kind === "hook" || kind === "status-line")
    return { kind, launch: text("launch") ?? "", input: text("input") ?? "" };
  if (kind === "switch")
    return { kind, account: text("account"), dryRun: fields.dryRun === true, now: fields.now === true };
  if (kind === "attach")
    return { kind, columns: size("columns"), rows: size("rows"), readOnly: fields.readOnly === true };
  return undefined;
}

/** Serves a session's socket. What `answer` gives is sent as JSON; with undefined it has taken the connection over. */
export async function listen(path: string, answer: (ask: Ask, socket: Socket) => Promise<object | undefined>) {
  const server = createServer((socket) => {
    const chunks: Buffer[] = [];
    const read = (chunk: Buffer) => {
      const end = chunk.indexOf(10);
      chunks.push(end < 0 ? chunk : chunk.subarray(0, end));
      if (socket.bytesRead > MAX_REQUEST_BYTES) return void socket.destroy();
      if (end < 0) return;
      socket
        .off("data", read)
        .pause()
        .unshift(chunk.subarray(end + 1));
      const ask = askOf(Buffer.concat(chunks.splice(0)).toString());
      const reply = (value: object | undefined) => value && socket.resume().end(JSON.stringify(value));
      if (ask) answer(ask, socket).then(reply, () => reply({}));
      else reply({});
    };
    socket
      .unref()
      .on("error", () => {})
      .on("data", read);
  });
  await once(server.listen(path).unref(), "listening");
  if (process.platform !== "win32") chmodSync(path, 0o600);
}
