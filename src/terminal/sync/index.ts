import { isDeepStrictEqual } from "node:util";
import type { Account, Config } from "../../../schemas/config/checked.ts";
import { messageOf } from "../../../schemas/fault.ts";
import type { JsonObject } from "../../../schemas/json.ts";
import type { SyncReport } from "../../../schemas/output/sync.ts";
import { readStrictly, whileLocked } from "../../claude/edit-json.ts";
import { type Ledger, ledgerFile, readLedger, writeLedger } from "./ledger.ts";
import { type Holding, planShelf, type Rules, type Step } from "./plan.ts";
import { reachOf } from "./reach.ts";
import type { Shelf } from "./shelf.ts";
import { SHELVES } from "./shelves.ts";

export interface SyncOptions {
  /** Change only this account. */
  only?: Account;
  dryRun?: boolean;
  restore?: boolean;
}

type Noting = (error: unknown) => undefined;
type Survey = ReadonlyMap<Shelf, Holding[]>;
type Plan = { shelf: Shelf; ledger: Ledger; steps: Step[] }[];

async function survey(accounts: readonly Account[], note: Noting): Promise<Survey> {
  const files = new Map<string, Promise<JsonObject>>();
  function jsonOf(file: string): Promise<JsonObject> {
    const json = files.get(file) ?? readStrictly(file).then((read) => read.json);
    files.set(file, json);
    return json;
  }
  const ledgers = await Promise.all(accounts.map((account) => readLedger(account).catch(note)));
  const holdingsOf = (shelf: Shelf) =>
    accounts.map(async (account, index) => {
      const ledger = ledgers[index];
      return { account, ledger: ledger ?? new Map(), items: ledger && (await shelf.read(account, jsonOf).catch(note)) };
    });
  return new Map(
    await Promise.all(SHELVES.map(async (shelf) => [shelf, await Promise.all(holdingsOf(shelf))] as const)),
  );
}

/** The steps for one account, by shelf. `own` is a survey that holds it, and `all` one of every account. */
function plan(account: Account, own: Survey, all: Survey, rules: Rules): Plan {
  return SHELVES.map((shelf) => {
    const target = own.get(shelf)?.find((holding) => holding.account === account) as Holding;
    return { shelf, ledger: target.ledger, steps: planShelf(target, shelf, all.get(shelf) ?? [], rules) };
  });
}

const isDue = ({ ledger, steps }: Plan[number]) =>
  steps.some(({ slot, given, write }) => write || !isDeepStrictEqual(given, ledger.get(slot)));

/**
 * Returns the steps that were taken. The ledger is written last, so that after a crash a new item counts as the user's,
 * never the other way round.
 */
async function carryOut(account: Account, shelves: Plan, note: Noting): Promise<Step[]> {
  const ledger = await readLedger(account);
  const taken: Step[] = [];
  for (const { shelf, steps } of shelves) {
    const writes = steps.flatMap(({ write }) => write ?? []);
    const done = new Set<string>();
    if (writes.length > 0) await shelf.write(account, writes, (key) => done.add(key)).catch(note);
    taken.push(...steps.filter(({ write }) => !write || done.has(write.key)));
  }
  for (const { slot, given } of taken) {
    if (given) ledger.set(slot, given);
    else ledger.delete(slot);
  }
  await writeLedger(account, ledger);
  return taken;
}

/** Makes each account hold what the config says it shares. A fault in one file stops nothing else. */
export async function sync(config: Config, options: SyncOptions = {}): Promise<SyncReport> {
  const { only, dryRun = false, restore = false } = options;
  const faults = new Set<string>();
  const note: Noting = (error) => void faults.add(messageOf(error));
  const accounts = config.accounts.filter(
    ({ folder }, index, list) => list.findIndex((other) => other.folder === folder) === index,
  );
  const rules = { reach: reachOf(config), restore };
  const all = await survey(accounts, note);

  async function stepsTaken(account: Account): Promise<Step[]> {
    const first = plan(account, all, all, rules);
    if (dryRun || !first.some(isDue)) return first.flatMap(({ steps }) => steps);
    // Sessions that leave one account arrive at the next together, so it is read again once the others are locked out.
    const locked = async () => carryOut(account, plan(account, await survey([account], note), all, rules), note);
    return (await whileLocked(ledgerFile(account), locked).catch(note)) ?? [];
  }

  const steps = await Promise.all(accounts.filter(({ folder }) => !only || folder === only.folder).map(stepsTaken));
  const changes = steps.flat().flatMap(({ change }) => change ?? []);
  return { dryRun, kinds: config.sync?.kinds ?? [], changes, faults: [...faults] };
}
