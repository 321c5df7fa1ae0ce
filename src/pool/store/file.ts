import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { Fault } from "../../../schemas/fault.ts";
import { MIGRATIONS } from "./migrations.ts";

/** Returns the store's version, unless it is one that this release must not touch. */
export function knownVersion(version: unknown, file: string): number {
  if (Number(version) <= MIGRATIONS.length) return Number(version);
  throw new Fault(`${file} is from a newer multi-clawd and was left untouched`, { next: "multi-clawd update" });
}

/** Tells one file from another that later took its name. */
export const inodeOf = (file: string) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

function migrate(sqlite: Sqlite.Database, file: string): void {
  const version = () => knownVersion(sqlite.pragma("user_version", { simple: true }), file);
  if (version() === MIGRATIONS.length) return;
  sqlite.pragma("journal_mode = WAL");
  sqlite
    .transaction(() => {
      for (const step of MIGRATIONS.slice(version())) sqlite.exec(step);
      sqlite.pragma(`user_version = ${MIGRATIONS.length}`);
    })
    .immediate();
}

/** Opens the store at the current version. SQLite gives its side files the mode of the main one. */
export function openFile(file: string, waitMs: number): Sqlite.Database {
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, "a", 0o600));
  }
  const sqlite = new Sqlite(file, { timeout: waitMs });
  try {
    migrate(sqlite, file);
    sqlite.pragma("synchronous = NORMAL");
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** Moves a corrupt store out of the way, and returns where it went. */
export function setAside(file: string): string {
  const aside = `${file}.corrupt-${Date.now()}`;
  for (const suffix of ["-wal", "-shm", ""]) if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  return aside;
}
