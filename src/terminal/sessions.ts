import { existsSync } from "node:fs";
import { codeOf, Fault } from "../../schemas/fault.ts";
import { asText, parseObject } from "../../schemas/json.ts";
import { shellWord } from "../../schemas/text.ts";
import type { Store } from "../pool/store/index.ts";
import type { SessionRow } from "../pool/store/sessions.ts";
import { ask } from "./ask.ts";

const SWITCH_TIMEOUT_MS = 20_000;

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

// On Windows the socket is a named pipe, which cannot be looked at without connecting.
const isRunning = ({ pid, socket }: SessionRow) => isAlive(pid) && (process.platform === "win32" || existsSync(socket));

/** Running sessions (`endedAt` is null), then each conversation that ended in the last 30 days, the latest first. */
export function listSessions(store: Store, now: number): SessionRow[] {
  const rows = store.sessions.recent(now);
  for (const row of rows) {
    if (row.endedAt !== null || isRunning(row)) continue;
    row.endedAt = row.lastAt;
    store.sessions.set(row);
  }
  const running = rows.filter(({ endedAt }) => endedAt === null);
  const listed = new Set(running.map(({ conversation }) => conversation));
  const ended = rows.filter(({ conversation }) => !listed.has(conversation) && listed.add(conversation));
  return [...running, ...ended];
}

/**
 * Asks a running session to move to an account, or to the best other one. It moves at once when that loses
 * nothing, or with `now`, and otherwise between turns. Returns a sentence that says which, or throws the reason.
 */
export async function requestSwitch(
  { id, socket }: Pick<SessionRow, "id" | "socket">,
  account?: string,
  { dryRun = false, now = false } = {},
): Promise<string> {
  const answer = await ask(socket, { kind: "switch", account, dryRun, now }, SWITCH_TIMEOUT_MS).catch((cause) => {
    throw new Fault(`Session ${id} does not answer (${codeOf(cause) ?? "timed out"})`, {
      cause,
      next: "multi-clawd sessions",
    });
  });
  const reply = parseObject(answer);
  const message = asText(reply?.message) ?? `Session ${id} ended before it answered`;
  if (reply?.ok !== true) throw new Fault(message, { call: reply?.call === true, next: "multi-clawd list" });
  return message;
}

/** The command that opens a conversation again, in its folder. */
export const resumeCommand = ({ conversation, project }: Pick<SessionRow, "conversation" | "project">) =>
  ["multi-clawd", "run", ...(project ? ["--project", project] : []), "--resume", conversation].map(shellWord).join(" ");

/** The running session that a user means: by id or the start of its conversation's id, or else the only one in reach. */
export function findSession(running: readonly SessionRow[], name: string | undefined, cwd: string): SessionRow {
  const here = running.filter(({ folder }) => folder === cwd);
  const near = here.length > 0 ? here : running;
  const matches = name ? running.filter(({ id, conversation }) => id === name || conversation.startsWith(name)) : near;
  if (matches[0] && matches.length === 1) return matches[0];
  const next = "multi-clawd sessions";
  if (matches.length > 1) {
    throw new Fault(`Several sessions fit; name one of ${matches.map(({ id }) => id).join(", ")}`, {
      call: true,
      next,
    });
  }
  throw new Fault(name ? `No running session is "${name}"` : "No session is running", { call: Boolean(name), next });
}
