// What Claude Code runs for each hook and status line: `hook.js <socket> hook|status-line`. It starts often, so it
// loads almost nothing and leaves the work to the supervisor. Whatever goes wrong, it prints nothing and exits with 0.
import type { Ask, HookAnswer } from "./ask.ts";

const { readFileSync, writeSync } = process.getBuiltinModule("node:fs");
const [socket = "", kind] = process.argv.slice(2);
const quit = () => process.exit(0);
process.on("uncaughtException", quit);

const input = readFileSync(0, "utf8");
const launch = process.env.MULTI_CLAWD_LAUNCH ?? "";
const request: Ask = { kind: kind === "hook" ? kind : "status-line", launch, input };

/** The user's own status line runs here, in the directory and environment that Claude Code meant for it. */
function ownLine(command: string): string {
  const shell = process.env.CLAUDE_CODE_GIT_BASH_PATH ?? process.env.SHELL ?? true;
  const options = { input, shell: process.platform === "win32" ? shell : true, timeout: 10_000 };
  const text = String(process.getBuiltinModule("node:child_process").spawnSync(command, options).stdout ?? "");
  return text.trim() ? `${text.trimEnd()}\n` : "";
}

const chunks: Buffer[] = [];
process
  .getBuiltinModule("node:net")
  .connect(socket)
  .on("data", (chunk: Buffer) => chunks.push(chunk))
  .on("end", () => {
    const { print = "", wake, own }: HookAnswer = JSON.parse(Buffer.concat(chunks).toString());
    writeSync(wake ? 2 : 1, wake ?? (own ? ownLine(own) : "") + print);
    process.exit(wake ? 2 : 0);
  })
  .write(`${JSON.stringify(request)}\n`);
