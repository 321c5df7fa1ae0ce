// What sync has put in an account's folder. Whatever is not listed here, or no longer has its print, is the user's.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Account } from "../../../schemas/config/checked.ts";
import { asText, dig, entriesOf } from "../../../schemas/json.ts";
import { readJson } from "../../claude/files.ts";
import { replaceFile } from "../../files/replace.ts";

export interface Given {
  /** The folder that it came from, which outlasts a change of the account's id. */
  from: string;
  print: string;
}

/** By shelf id and item key, with a space between. */
export type Ledger = Map<string, Given>;

export const ledgerFile = ({ folder }: Account) => join(folder, ".multi-clawd-sync.json");

export async function readLedger(account: Account): Promise<Ledger> {
  const rows = entriesOf(await readJson(ledgerFile(account)));
  return new Map(
    rows.flatMap(([key, row]) => {
      const [from, print] = [asText(dig(row, "from")), asText(dig(row, "print"))];
      return from && print ? [[key, { from, print }]] : [];
    }),
  );
}

export async function writeLedger(account: Account, ledger: Ledger): Promise<void> {
  if (ledger.size === 0) return rm(ledgerFile(account), { force: true });
  await replaceFile(ledgerFile(account), JSON.stringify(Object.fromEntries(ledger), null, 2), { mode: 0o600 });
}
