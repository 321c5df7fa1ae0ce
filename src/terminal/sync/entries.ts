// Entries of Claude Code's JSON files are shared as copies, since each file also holds what must stay in one account.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Account } from "../../../schemas/config/checked.ts";
import { dig, entriesOf, isObject, type JsonObject } from "../../../schemas/json.ts";
import { editJson } from "../../claude/edit-json.ts";
import type { Item, Shelf } from "./shelf.ts";

interface Entries extends Pick<Shelf, "id" | "kind" | "quiet"> {
  file: (account: Account) => string;
  /** Where the entries are. `*` is every key, and the key after `projects` is a directory. */
  pattern: readonly string[];
  /** The part of an entry that only the user changes. */
  significant?: (value: unknown) => unknown;
  /** What a file needs beside its entries, where it lacks it. */
  header?: JsonObject;
}

/** Claude Code reorders keys when it rewrites a file. */
function printOf(value: unknown): string {
  const sorted = (_: string, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return createHash("sha256")
    .update(JSON.stringify([value], sorted))
    .digest("base64url");
}

function pathsIn(value: unknown, [step, ...rest]: readonly string[]): string[][] {
  if (step === undefined) return value === undefined ? [] : [[]];
  const keys = step === "*" ? entriesOf(value).map(([key]) => key) : [step];
  return keys.flatMap((key) => pathsIn(dig(value, key), rest).map((path) => [key, ...path]));
}

export function entryShelf({ file, pattern, significant = (value) => value, header = {}, ...shelf }: Entries): Shelf {
  function itemAt(json: JsonObject, path: string[]): Item | undefined {
    const value = dig(json, ...path);
    if (value === undefined) return undefined;
    const print = printOf(significant(value));
    const dir = path[0] === "projects" ? path[1] : undefined;
    const name = `${path.at(-1)}${dir ? ` in ${dir}` : ""}`;
    return { name, print, essence: print, gift: { value, print }, dir };
  }

  return {
    ...shelf,
    async read(account, jsonOf) {
      const json = await jsonOf(file(account));
      return new Map(pathsIn(json, pattern).map((path) => [JSON.stringify(path), itemAt(json, path) as Item]));
    },
    async write(account, writes, done) {
      let due = writes;
      const plan = (json: JsonObject) => {
        due = writes.filter(({ key, was }) => itemAt(json, JSON.parse(key))?.print === was);
        const missing = Object.entries(header).filter(([key]) => due.length > 0 && !(key in json));
        return [
          ...missing.map(([key, value]) => ({ path: [key], value })),
          ...due.map(({ key, value }) => ({ path: JSON.parse(key), value })),
        ];
      };
      // The other files are Claude Code's own, and a backup of one would keep a withdrawn secret.
      await editJson(file(account), plan, { backup: basename(file(account)) === "settings.json" });
      for (const { key } of due) done(key);
    },
  };
}
