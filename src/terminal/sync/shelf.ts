import type { Account } from "../../../schemas/config/checked.ts";
import type { SyncKind } from "../../../schemas/config/sync.ts";
import type { JsonObject } from "../../../schemas/json.ts";

/** One skill, server or other thing, as an account holds it. */
export interface Item {
  name: string;
  /** Changes whenever the user changes or replaces it. */
  print: string;
  /** What a sibling would hold, and its print there. Absent for a link that leads nowhere. */
  gift?: { value: unknown; print: string };
  /** Equal for two accounts' own items when they are the same thing. */
  essence: string;
  /** For an item that applies in one directory only. */
  dir?: string;
}

/** By a key that is the same in every account. */
export type Items = ReadonlyMap<string, Item>;

/** Puts `value` under a key, or with none clears the key, provided that what is there still has the print `was`. */
export interface Write {
  key: string;
  was: string | undefined;
  value: unknown;
}

/** One place in an account's folder that holds things to share. */
export interface Shelf {
  id: string;
  kind: SyncKind;
  /** Claude Code's own records behind another shelf: they are kept in step, but not reported. */
  quiet?: boolean;
  read: (account: Account, jsonOf: (file: string) => Promise<JsonObject>) => Promise<Items>;
  /** Calls `done` with the key of each write that was made. */
  write: (account: Account, writes: readonly Write[], done: (key: string) => void) => Promise<void>;
}
