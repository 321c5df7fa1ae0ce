import type { SessionList } from "../../../schemas/output/sessions.ts";
import { shellWord } from "../../../schemas/text.ts";
import { duration } from "../../pool/describe.ts";
import type { SessionRow } from "../../pool/store/sessions.ts";
import { listSessions, resumeCommand } from "../../terminal/sessions.ts";
import type { Define } from "../commands.ts";
import { examples, paint, plain, print, printJson } from "../print.ts";

type Entry = SessionList["sessions"][number];

function entryOf(row: SessionRow): Entry {
  const { socket: _socket, pid, endedAt, ...rest } = row;
  const resume = `cd ${shellWord(row.folder)} && ${resumeCommand(row)}`;
  return { ...rest, running: endedAt === null, ...(endedAt === null ? { pid } : { endedAt }), resume };
}

/** A command is never folded, so that it can be copied whole. */
function draw({ id, title, account, folder, endedAt, attachable, resume }: Entry, now: number): string {
  const state = endedAt === undefined ? paint("green", "running") : `ended ${duration(Math.max(1, now - endedAt))} ago`;
  const command = attachable && endedAt === undefined ? `multi-clawd attach ${id}` : resume;
  const head = [paint("cyan", id), paint("bold", plain(title ?? "untitled")), `on ${plain(account)}`, state];
  return [head.join("  "), plain(folder), paint("dim", plain(command))].join("\n  ");
}

export const define: Define = (command, { store, now }) =>
  command
    .option("--running", "leave out those that have ended")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("sessions", "sessions --running --json"))
    .action(({ running, json }) => {
      const sessions = listSessions(store, now())
        .filter(({ endedAt }) => !running || endedAt === null)
        .map(entryOf);
      if (json) return printJson({ sessions } satisfies SessionList);
      // The latest go last, where a long list leaves them on the screen.
      const drawn = sessions.toReversed().map((entry) => draw(entry, now()));
      print(drawn.join("\n\n") || `No session ${running ? "is running" : "yet"}. Start one with: multi-clawd run`);
    });
