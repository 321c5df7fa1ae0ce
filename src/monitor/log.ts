import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Paths } from "../config/paths.ts";
import type { Log } from "./jobs.ts";

export const MAX_LOG_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 1000;

export const logFile = ({ stateDir }: Paths) => join(stateDir, "daemon.log");

/** No message of ours holds a secret, but one may quote another program's. */
const redacted = (text: string) =>
  text
    .replace(/\b(https?:\/\/)(?:[^\s/]*@)?([^\s/?#]+)\S*/gi, "$1$2")
    .replace(/\b(bearer\s+)\S+/gi, "$1[secret]")
    .replace(/\bsk-[\w-]{8,}|[\w+=-]{32,}/g, "[secret]")
    .replace(/[\w.+-]+@[\w-]+\.[\w.-]+/g, "[email]")
    .replace(/\p{Cc}+/gu, " ");

/** A log of one line a message. When it is full it becomes `<file>.1`, so two files are all there ever is. */
export function openLog(file: string, now: () => number, echo: (line: string) => void): Log {
  const write = (level: string) => (message: string) => {
    const line = `${new Date(now()).toISOString()} ${level} ${redacted(message.slice(0, MAX_LINE_LENGTH))}`;
    echo(line);
    try {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= MAX_LOG_BYTES) renameSync(file, `${file}.1`);
      appendFileSync(file, `${line}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not stop the polling, and the line has been echoed.
    }
  };
  return { info: write("info"), warn: write("warn") };
}
