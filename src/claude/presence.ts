import { join } from "node:path";
import { asText } from "../../schemas/json.ts";
import { readJson } from "./files.ts";

/** What a running interactive `claude` says of itself, in `sessions/<pid>.json`. It keeps this even with hooks off. */
export interface Presence {
  sessionId: string;
  /** No turn, dialog or background shell is under way. */
  idle: boolean;
  /** A dialog waits for the user. */
  waiting: boolean;
  remoteControl: boolean;
}

export async function readPresence(folder: string, pid: number | undefined): Promise<Presence | undefined> {
  const record = await readJson(join(folder, "sessions", `${pid}.json`)).catch(() => undefined);
  const sessionId = asText(record?.sessionId);
  if (!sessionId) return undefined;
  const status = record?.status;
  return {
    sessionId,
    idle: status === "idle",
    waiting: status === "waiting",
    remoteControl: Boolean(record?.bridgeSessionId),
  };
}
