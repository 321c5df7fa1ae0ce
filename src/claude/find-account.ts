import { resolve } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import { Fault } from "../../schemas/fault.ts";
import { readIdentity } from "./identity.ts";

/** The account that a user means: by id, position from 1, folder, or a unique part of its email. */
export async function findAccount(accounts: readonly Account[], name: string): Promise<Account> {
  const part = name.toLowerCase();
  const exact = accounts.find(({ id }) => id === part) ?? (/^\d+$/.test(name) ? accounts[Number(name) - 1] : undefined);
  if (exact) return exact;

  let matches = accounts.filter(({ folder }) => folder === resolve(name));
  if (matches.length === 0 && !/^\d*$/.test(name)) {
    const emails = await Promise.all(
      accounts.map(async (account) => (await readIdentity(account, 0))?.email?.toLowerCase()),
    );
    matches = accounts.filter((_, index) =>
      emails.includes(part) ? emails[index] === part : emails[index]?.includes(part),
    );
  }
  if (matches[0] && matches.length === 1) return matches[0];
  const ids = (list: readonly Account[]) => list.map(({ id }) => id).join(", ") || "none yet";
  const problem =
    matches.length > 1 ? `fits several accounts: ${ids(matches)}` : `is no account; there are: ${ids(accounts)}`;
  throw new Fault(`"${name}" ${problem}`, {
    call: true,
    next: accounts.length > 0 ? "multi-clawd list" : "multi-clawd setup",
  });
}
