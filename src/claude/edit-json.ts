import { isUtf8 } from "node:buffer";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { lock } from "proper-lockfile";
import { codeOf, Fault, ifMissing } from "../../schemas/fault.ts";
import { type JsonObject, parseObject } from "../../schemas/json.ts";
import { replaceFile } from "../files/replace.ts";

/** A value of undefined removes what is at the path. Missing parents are made. */
export interface JsonEdit {
  path: readonly (string | number)[];
  value: unknown;
}

/** Claude Code guards each of its JSON files with a directory, `<file>.lock`, in proper-lockfile's way. */
export async function whileLocked<T>(file: string, action: () => Promise<T>): Promise<T> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  // The retries outlast the 10 seconds after which a killed process's lock counts as stale.
  const retries = { retries: 60, minTimeout: 10, maxTimeout: 250 };
  const release = await lock(file, { realpath: false, retries, onCompromised: () => {} }).catch((cause) => {
    throw codeOf(cause) === "ELOCKED" ? new Fault(`${file} is locked by another process`, { cause }) : cause;
  });
  try {
    return await action();
  } finally {
    await release().catch(() => {});
  }
}

/** Unlike `readJson`, this tells a broken file from an absent one, so that it is never written over. */
export async function readStrictly(file: string): Promise<{ text: string | undefined; json: JsonObject }> {
  const bytes = await readFile(file).catch(ifMissing(undefined));
  const text = bytes?.toString();
  const json = parseObject(text?.trim() || "{}");
  if (json && (!bytes || isUtf8(bytes))) return { text, json };
  throw new Fault(`${file} does not hold a JSON object in UTF-8, so it was left alone`, {
    next: "correct that file, then run the same command again",
  });
}

function edited(text: string, edits: readonly JsonEdit[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const body = text.trim() ? text.trimStart() : "{}\n";
  const lead = text.trim() ? text.slice(0, -body.length) : "";
  const apply = (now: string, { path, value }: JsonEdit) =>
    applyEdits(now, modify(now, [...path], value, { formattingOptions }));
  return lead + edits.reduce(apply, body);
}

/**
 * Edits one of Claude Code's JSON files beside a running `claude`, and keeps its layout, mode and symlink. `plan` sees
 * the file under the lock. With `backup`, the text before the edit stays in `<file>.multi-clawd.bak`.
 */
export function editJson(file: string, plan: (json: JsonObject) => readonly JsonEdit[], { backup = false } = {}) {
  return whileLocked(file, async () => {
    const { text, json } = await readStrictly(file);
    const edits = plan(json);
    if (edits.length === 0) return;
    const after = edited(text ?? "", edits);
    if (!parseObject(after.trim())) throw new Fault(`${file} could not be edited, so it was left alone`);
    if (backup && text) await replaceFile(`${file}.multi-clawd.bak`, text, { mode: 0o600 });
    await replaceFile(file, after, text === undefined ? { mode: 0o600 } : {});
  });
}
