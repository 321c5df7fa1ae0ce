import { once } from "node:events";
import { connect } from "node:net";
import { codeOf, Fault } from "../../../schemas/fault.ts";
import type { SessionRow } from "../../pool/store/sessions.ts";
import type { Ask } from "../ask.ts";
import { ALTERNATE, controlKey, RESET_MODES } from "./keys.ts";

/** Shows a session in this terminal until Ctrl with `detachKey` is pressed, or the session ends. Says which. */
export async function attach(
  { id, socket: path }: SessionRow,
  { detachKey, readOnly }: { detachKey: string; readOnly: boolean },
): Promise<"detached" | "ended"> {
  const { stdin, stdout } = process;
  const socket = connect(path);
  await once(socket, "connect").catch((cause) => {
    throw new Fault(`Session ${id} does not answer (${codeOf(cause)})`, { cause, next: "multi-clawd sessions" });
  });
  const send = (message: Ask | object) => socket.write(`${JSON.stringify(message)}\n`);
  const size = () => ({ columns: stdout.columns, rows: stdout.rows });
  const { promise, resolve } = Promise.withResolvers<"detached" | "ended">();
  const detach = controlKey(detachKey);

  stdin.setRawMode(true).setEncoding("utf8");
  stdout.write("\x1b[H\x1b[2J");
  send({ kind: "attach", readOnly, ...size() });
  stdin.on("data", (text: string) => {
    const at = text.search(detach);
    send({ keys: at < 0 ? text : text.slice(0, at) });
    if (at >= 0) resolve("detached");
  });
  stdout.on("resize", () => send(size()));
  for (const signal of ["SIGTERM", "SIGHUP"]) process.once(signal, () => resolve("detached"));
  socket.on("error", () => {}).once("close", () => resolve("ended"));
  // Leaving the alternate screen moves the cursor, even when that screen is not in use.
  let isAlternate = false;
  socket.on("data", (chunk: Buffer) => {
    const [entered, left] = [chunk.lastIndexOf(ALTERNATE.on), chunk.lastIndexOf(ALTERNATE.off)];
    if (entered !== left) isAlternate = entered > left;
  });
  socket.pipe(stdout, { end: false });

  const outcome = await promise;
  socket.unpipe(stdout).destroySoon();
  stdin.setRawMode(false).destroy();
  stdout.write(`${isAlternate ? ALTERNATE.off : ""}${RESET_MODES}\n\x1b[J`);
  return outcome;
}
