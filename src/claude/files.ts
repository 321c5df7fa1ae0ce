import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import { ifMissing } from "../../schemas/fault.ts";
import { type JsonObject, parseObject } from "../../schemas/json.ts";

type Place = Pick<Account, "folder" | "login">;

export const usesToken = ({ login }: Place) => login.kind === "token-file" || login.kind === "token-ref";

/** `.claude.json`: who is signed in, and the answers to Claude Code's dialogs. The native one sits beside its folder. */
export const profileFile = ({ folder, login }: Place) =>
  join(login.kind === "native" ? dirname(folder) : folder, ".claude.json");

export const settingsFile = ({ folder }: Pick<Account, "folder">) => join(folder, "settings.json");

/** Absent on macOS, where the Keychain holds the login. */
export const credentialsFile = ({ folder }: Place) => join(folder, ".credentials.json");

/** A file's text without its byte-order mark; undefined when there is no such file. */
export async function readText(file: string): Promise<string | undefined> {
  // These files are small and often absent: the thread pool, and an error for each, would cost more than the reading.
  try {
    return statSync(file, { throwIfNoEntry: false }) && new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    return ifMissing(undefined)(error);
  }
}

/** One of Claude Code's JSON files. Like Claude Code, this takes a broken one as absent. */
export async function readJson(file: string): Promise<JsonObject | undefined> {
  return parseObject((await readText(file)) ?? "");
}
