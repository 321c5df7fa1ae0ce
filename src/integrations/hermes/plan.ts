import type { Account, Config } from "../../../schemas/config/checked.ts";
import { asNumber } from "../../../schemas/json.ts";
import type { HermesStep } from "../../../schemas/output/hermes.ts";
import { resolveEnvRef } from "../../claude/secret-ref.ts";
import { membersOf } from "../../pool/members.ts";
import { readSetupToken } from "../setup-token.ts";
import { accountOf, isOurs, type Row, rowId, SOURCE } from "./rows.ts";

export interface Plan {
  steps: HermesStep[];
  write: Row[];
  remove: string[];
}

const priorityOf = (row: Row) => asNumber(row.priority) ?? 0;

/** The account's token, or why Hermes does not get it. `passing` leaves a row that it already has. */
async function offerOf(account: Account, members: readonly Account[], taken: readonly Row[]) {
  if (account.login.kind === "token-ref") return { reason: "its token stays with OpenClaw's secret provider" };
  const found = await readSetupToken(account, resolveEnvRef({}));
  if (account.login.kind !== "token-file") return found;
  if (!members.includes(account)) return { reason: "it is not in the pool, or a project keeps it" };
  if (!account.enabled) return { reason: "it is disabled" };
  if ("reason" in found) return { ...found, passing: true };
  const twin = taken.find((row) => row.access_token === found.token || row.id === rowId(account.id));
  return twin ? { reason: `Hermes already has it as row ${twin.id}` } : found;
}

/** Our rows take the places that they already hold, and new ones go last, so that no other row is displaced. */
function prioritiesFor(count: number, held: readonly Row[], all: readonly Row[]): number[] {
  const places = [...new Set(held.map(priorityOf))].sort((a, b) => a - b);
  let last = Math.max(-1, ...all.map(priorityOf));
  while (places.length < count) places.push(++last);
  return places;
}

/** What makes Hermes' rows match the pool. With no pool, every account counts as a member. */
export async function planSync(config: Config, rows: readonly Row[]): Promise<Plan> {
  const pool = config.pool ?? { id: "", accounts: config.accounts.map(({ id }) => id) };
  const members = membersOf({ ...config, pool });
  const ours = new Map(rows.filter(isOurs).map((row) => [accountOf(row), row]));
  const others = rows.filter((row) => !isOurs(row));
  const wanted: Row[] = [];
  const skipped: HermesStep[] = [];
  const stale = new Map(ours);

  for (const account of new Set([...members, ...config.accounts])) {
    const { id, label } = account;
    const offer = await offerOf(account, members, [...others, ...wanted]);
    if ("token" in offer) {
      // A new token starts with no cooldown; an unchanged one keeps what Hermes knows of it.
      const kept = ours.get(id)?.access_token === offer.token ? ours.get(id) : undefined;
      const own = { id: rowId(id), label: label || id, auth_type: "oauth", source: SOURCE, access_token: offer.token };
      wanted.push({ ...kept, ...own });
    }
    if ("token" in offer || "passing" in offer) stale.delete(id);
    if ("reason" in offer)
      skipped.push({ account: id, action: stale.has(id) ? "remove" : "skip", reason: offer.reason });
  }

  const held = wanted.flatMap((row) => ours.get(accountOf(row)) ?? []);
  const priorities = prioritiesFor(wanted.length, held, rows);
  const changes = wanted.map((row, index) => {
    const [account, next] = [accountOf(row), { ...row, priority: priorities[index] } as Row];
    const before = ours.get(account);
    const differing = Object.entries({ access_token: "token", label: "label", auth_type: "type", priority: "place" })
      .filter(([field]) => before && before[field] !== next[field])
      .map(([, name]) => name);
    const step: HermesStep = { account, action: !before ? "add" : differing.length > 0 ? "update" : "keep" };
    return { next, step: differing.length > 0 ? { ...step, reason: `new ${differing.join(" and ")}` } : step };
  });
  const gone = [...stale.keys()].filter((id) => !config.accounts.some((account) => account.id === id));
  return {
    steps: [
      ...changes.map(({ step }) => step),
      ...skipped,
      ...gone.map((account): HermesStep => ({ account, action: "remove", reason: "it is no longer an account" })),
    ],
    write: changes.filter(({ step }) => step.action !== "keep").map(({ next }) => next),
    remove: [...stale.values()].map(({ id }) => id),
  };
}
