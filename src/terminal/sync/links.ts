// Files and directories are shared as links, so an edit made from any account is in all of them at once.
import { mkdir, readlink, realpath, stat, symlink, unlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { SyncKind } from "../../../schemas/config/sync.ts";
import { codeOf, Fault, ifMissing } from "../../../schemas/fault.ts";
import { entriesIn } from "../../claude/transcripts.ts";
import type { Item, Shelf, Write } from "./shelf.ts";

const NO_LINK = "no link";

async function printOf(path: string): Promise<string | undefined> {
  try {
    return resolve(dirname(path), await readlink(path));
  } catch (error) {
    return codeOf(error) === "EINVAL" ? NO_LINK : ifMissing(undefined)(error);
  }
}

async function itemAt(dir: string, name: string): Promise<[string, Item]> {
  const path = join(dir, name);
  const [print = NO_LINK, real] = await Promise.all([printOf(path), realpath(path).catch(() => undefined)]);
  return [name, { name, print, essence: real ?? path, gift: real ? { value: path, print: path } : undefined }];
}

async function place(path: string, { was, value }: Write): Promise<boolean> {
  if ((await printOf(path)) !== was || was === NO_LINK) return false;
  if (was !== undefined) await unlink(path);
  if (typeof value !== "string") return true;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Windows lets anyone make a junction, but a link to a file only in Developer Mode.
  await symlink(value, path, (await stat(value)).isDirectory() ? "junction" : "file").catch((cause) => {
    const hint = process.platform === "win32" && codeOf(cause) === "EPERM" ? "; turn on Developer Mode" : "";
    throw new Fault(`${path} could not be linked (${codeOf(cause)})${hint}`, { cause });
  });
  return true;
}

/** The entries of one directory in an account's folder, as far as `wanted` accepts their names. */
export const linkShelf = (kind: SyncKind, dir: string, wanted: (name: string) => boolean): Shelf => ({
  id: kind,
  kind,
  async read({ folder }) {
    const entries = entriesIn(join(folder, dir)).filter(({ name }) => wanted(name));
    return new Map(await Promise.all(entries.map(({ name }) => itemAt(join(folder, dir), name))));
  },
  async write({ folder }, writes, done) {
    for (const write of writes) if (await place(join(folder, dir, write.key), write)) done(write.key);
  },
});
