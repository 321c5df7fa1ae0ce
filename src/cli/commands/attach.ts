import { InvalidArgumentError } from "@commander-js/extra-typings";
import { Fault } from "../../../schemas/fault.ts";
import { attach } from "../../terminal/screen/attach.ts";
import { findSession, listSessions } from "../../terminal/sessions.ts";
import type { Define } from "../commands.ts";
import { examples, print } from "../print.ts";

/** Ctrl with h, i, j, m or [ is the same byte as Backspace, Tab, Enter or Escape. */
function parseKey(text: string): string {
  const key = /^(?:ctrl[-+]|\^)([a-gkln-z\\\]^_])$/i.exec(text)?.[1];
  if (!key)
    throw new InvalidArgumentError("It must be like ctrl-q, with a letter but h, i, j or m, or one of \\ ] ^ _.");
  return `ctrl-${key.toLowerCase()}`;
}

export const define: Define = (command, { store, now, env }) =>
  command
    .argument("[session]", "its id; by default the one in this directory, or the only one")
    .option("--read-only", "watch without typing")
    .option("--detach-key <key>", "the key that leaves the session running", parseKey, "ctrl-\\")
    .addHelpText("after", examples("run --attachable", "attach", "attach 3fa9c1 --read-only --detach-key ctrl-q"))
    .action(async (name, { readOnly = false, detachKey }) => {
      const running = listSessions(store, now()).filter(({ endedAt }) => endedAt === null);
      const open = running.filter(({ attachable }) => attachable);
      const session = findSession(name || open.length === 0 ? running : open, name, process.cwd());
      if (!session.attachable) {
        throw new Fault(`Session ${session.id} was not started attachable`, { next: "multi-clawd run --attachable" });
      }
      if (!process.stdin.isTTY || !process.stdout.isTTY || session.id === env.MULTI_CLAWD_SESSION) {
        throw new Fault("attach needs a terminal of its own", { call: true });
      }
      const outcome = await attach(session, { readOnly, detachKey: detachKey.slice(-1) });
      print(outcome === "ended" ? "The session has ended." : `Detached. Session ${session.id} goes on.`);
    });
