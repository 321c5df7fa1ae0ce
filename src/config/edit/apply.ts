import { isUtf8 } from "node:buffer";
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { Fault, messageOf, remedyFor } from "../../../schemas/fault.ts";
import { replaceFileSync } from "../../files/replace.ts";
import type { Source } from "./draft.ts";
import { type Edits, type Place, type Plan, planEdits } from "./plan.ts";

const KEEP_BACKUPS = 50;

const refusal = (file: string, cause: string, next = "the same command with --dry-run, to make the edit by hand") =>
  new Fault(`${file} was not changed: ${cause}`, { next });

export function refuseReadOnly({ paths, env }: Place): void {
  const flag = ["OPENCLAW_CONFIG_READONLY", "OPENCLAW_NIX_MODE"].find((name) => env[name] === "1");
  if (flag) throw refusal(paths.configFile, `${flag} is set`);
}

/** SQLite's lock, because the system lifts it when its holder is killed, on every platform. */
function locked<T>(place: Place, action: () => T): T {
  refuseReadOnly(place);
  const { paths } = place;
  const file = join(paths.stateDir, "config.lock");
  let lock: Sqlite.Database | undefined;
  try {
    mkdirSync(paths.stateDir, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, "a", 0o600));
    lock = new Sqlite(file, { timeout: 30_000 });
    lock.exec("BEGIN EXCLUSIVE");
    return action();
  } catch (error) {
    throw error instanceof Fault ? error : refusal(paths.configFile, messageOf(error), remedyFor(error));
  } finally {
    lock?.close();
  }
}

function checkWritable({ file, before }: Source): void {
  if (before === undefined) {
    if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) throw refusal(file, "it is a link to nothing");
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    return;
  }
  accessSync(file, constants.W_OK);
  if (!isUtf8(readFileSync(file))) throw refusal(file, "it is not UTF-8, so some characters would be lost");
}

export function backUp({ paths }: Place, sources: readonly Source[]): string[] {
  const folder = join(paths.stateDir, "backups");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder).sort().slice(0, -KEEP_BACKUPS)) rmSync(join(folder, name));
  const stamp = new Date().toISOString().replaceAll(":", "");
  return sources.flatMap(({ file, before }, index) => {
    if (before === undefined) return [];
    const backup = join(folder, `${stamp}-${index}-${basename(file)}`);
    replaceFileSync(backup, before, { mode: 0o600 });
    return backup;
  });
}

/** Returns the backups, or undefined when another editor has changed one of the files since they were read. */
function write(place: Place, sources: readonly Source[]): string[] | undefined {
  const changed = sources.filter(({ before, after }) => before !== after);
  changed.forEach(checkWritable);
  const backups = backUp(place, changed);
  const current = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  if (sources.some(({ file, before }) => current(file) !== before)) return undefined;
  const written: Source[] = [];
  try {
    for (const source of changed) {
      replaceFileSync(source.file, source.after, source.before === undefined ? { mode: 0o600 } : {});
      written.push(source);
    }
  } catch (error) {
    for (const { file, before } of written) replaceFileSync(file, before ?? "{}\n");
    throw error;
  }
  return backups;
}

const overtaken = ({ paths }: Place) =>
  new Fault(`${paths.configFile} was changed by something else meanwhile, so nothing was written`, {
    next: "the same command again",
  });

/** Writes exactly what the user has seen, and returns the backups. */
export function applySources(place: Place, sources: readonly Source[]): string[] {
  const backups = locked(place, () => write(place, sources));
  if (!backups) throw overtaken(place);
  return backups;
}

/** Plans and writes in one go. It touches nothing when the config is already as wanted. */
export function editConfig(place: Place, edits: Edits): Plan & { backups: string[] } {
  const first = planEdits(place, edits);
  if (first.steps.length === 0) return { ...first, backups: [] };
  return locked(place, () => {
    for (let attempt = 0; attempt < 3; attempt += 1) {
      const plan = planEdits(place, edits);
      const backups = plan.steps.length > 0 ? write(place, plan.sources) : [];
      if (backups) return { ...plan, backups };
    }
    throw overtaken(place);
  });
}
