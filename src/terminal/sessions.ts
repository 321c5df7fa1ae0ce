import { existsSync } from "node:fs";
import { codeOf, Fault } from "../../schemas/fault.ts";
import { asText, parseObject } from "../../schemas/json.ts";
import type { Store } from "../pool/store/index.ts";
import type { SessionRow } from "../pool/store/sessions.ts";
import { ask } from "./ask.ts";

const SWITCH_TIMEOUT_MS = 20_000;

function isAlive({ pid, socket }: SessionRow): boolean {
  try {
    // On Windows the socket is a named pipe, which cannot be looked at without connecting.
    return process.kill(pid, 0) && (process.platform === "win32" || existsSync(socket));
  } catch {
    return false;
  }
}

/** Running sessions (`endedAt` is null), then each conversation that ended in the last 30 days, the latest first. */
export function listSessions(store: Store, now: number): SessionRow[] {
  const rows = store.sessions.recent(now);
  for (const row of rows) {
    if (row.endedAt !== null || isAlive(row)) continue;
    row.endedAt = row.lastAt;
    store.sessions.set(row);
  }
  const running = rows.filter(({ endedAt }) => endedAt === null);
  const listed = new Set(running.map(({ conversation }) => conversation));
  const ended = rows.filter(({ conversation }) => !listed.has(conversation) && listed.add(conversation));
  return [...running, ...ended];
}

/**
 * Asks a running session to move to an account, or to the best other one. It moves at once when idle, and otherwise
 * when its turn ends. Returns a sentence that says which; throws the session's reason when it will not move.
 */
export async function requestSwitch(
  { id, socket }: Pick<SessionRow, "id" | "socket">,
  account?: string,
  { dryRun = false } = {},
): Promise<string> {
  const answer = await ask(socket, { kind: "switch", account, dryRun }, SWITCH_TIMEOUT_MS).catch((cause) => {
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
