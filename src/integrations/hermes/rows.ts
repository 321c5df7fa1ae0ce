import { join } from "node:path";
import { Fault } from "../../../schemas/fault.ts";
import { asList, asText, dig, isObject, type JsonObject, parseObject } from "../../../schemas/json.ts";
import { readText } from "../../claude/files.ts";

/** Hermes strips the token from a row unless its source is `manual` or begins with `manual:`. */
export const SOURCE = "manual:multi-clawd";
const ID_PREFIX = "multi-clawd-";

/** One credential in Hermes' pool. Hermes keeps its own counters and cooldowns in it. */
export type Row = JsonObject & { id: string };

export const rowId = (account: string) => ID_PREFIX + account;
export const accountOf = ({ id }: Row) => id.slice(ID_PREFIX.length);
export const isOurs = ({ id, source }: Row) => id.startsWith(ID_PREFIX) && source === SOURCE;

export const authFile = (folder: string) => join(folder, "auth.json");

/** A folder's own Anthropic rows. A file that Hermes' writer would partly discard is refused. */
export async function readRows(folder: string): Promise<Row[]> {
  const file = authFile(folder);
  const text = await readText(file);
  const store = text === undefined ? {} : parseObject(text);
  const rows = asList(dig(store, "credential_pool", "anthropic"));
  if (store && rows.every((row): row is Row => isObject(row) && asText(row.id) !== undefined)) return rows;
  const problem = store ? "has an Anthropic row with no id" : "is not valid JSON";
  throw new Fault(`${file} ${problem}, so a write would lose credentials`, { next: "hermes auth list" });
}
