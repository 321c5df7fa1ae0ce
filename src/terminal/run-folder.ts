import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { entriesIn } from "../claude/transcripts.ts";
import { isAlive } from "./sessions.ts";

/** The longest path that a Unix socket can have on macOS, which allows the least. */
const MAX_SOCKET_BYTES = 103;

function makeUnder(stateDir: string, id: string): string {
  const runs = join(stateDir, "runs");
  for (const { name } of entriesIn(runs)) {
    if (!isAlive(Number.parseInt(name, 10))) rmSync(join(runs, name), { recursive: true, force: true });
  }
  const dir = join(runs, `${process.pid}-${id}`);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}

/** A run's socket, plugin and settings, where only the user can reach them. It goes when the process does. */
export class RunFolder {
  /** A name, not a secret. Loading `node:crypto` for it would slow every launch. */
  readonly id = Math.random().toString(16).slice(2, 8).padEnd(6, "0");
  readonly dir: string;
  readonly socket: string;

  constructor(stateDir: string) {
    const temporary = () => mkdtempSync(join(tmpdir(), "multi-clawd-"));
    const fits = Buffer.byteLength(stateDir) + "/runs/1234567-abcdef/socket".length <= MAX_SOCKET_BYTES;
    try {
      // The state folder comes first, since systems clear old files out of the temporary one under a long session.
      this.dir = fits ? makeUnder(stateDir, this.id) : temporary();
    } catch {
      this.dir = temporary();
    }
    const isWindows = process.platform === "win32";
    this.socket = isWindows ? `\\\\.\\pipe\\multi-clawd-${crypto.randomUUID()}` : join(this.dir, "socket");
    process.once("exit", () => rmSync(this.dir, { recursive: true, force: true }));
  }

  /** Writes text, or anything else as JSON, and returns the path. */
  write(path: string, content: unknown): string {
    const file = join(this.dir, path);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content), { mode: 0o600 });
    return file;
  }
}
