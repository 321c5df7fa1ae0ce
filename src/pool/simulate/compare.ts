import { type PoolConfig, STRATEGY_NAMES, type StrategyName } from "../../../schemas/config/pool.ts";
import type { Simulation } from "../../../schemas/output/simulate.ts";
import type { Workload } from "../../../schemas/workload.ts";
import { policyOf } from "../policy.ts";
import { highest } from "../strategies/strategy.ts";
import { replay } from "./replay.ts";
import { WEEK } from "./seconds.ts";

export interface Settings {
  /** The thresholds and the dwell. */
  pool: PoolConfig;
  readingAge: number;
  /** The what-ifs: how many accounts to add, and by how much to multiply the smallest plan. */
  add: number;
  upgrade: number;
}

type Accounts = Workload["accounts"];

function changesTo(accounts: Accounts, { add, upgrade }: Settings) {
  const smallest = accounts.reduce((least, account) => (account.weekly < least.weekly ? account : least));
  const added = Array.from({ length: add }, (_, index) => ({
    ...smallest,
    // Longer than any id, and so unlike them all.
    id: `${accounts.map(({ id }) => id).join()}+${index}`,
    weeklyResetAt: (smallest.weeklyResetAt + (WEEK * (index + 1)) / (add + 1)) % WEEK,
  }));
  const bigger = { ...smallest, fiveHour: smallest.fiveHour * upgrade, weekly: smallest.weekly * upgrade };
  return [
    {
      kind: "account" as const,
      change: `${add === 1 ? "one more account" : `${add} more accounts`} like ${smallest.id}`,
      accounts: [...accounts, ...added],
    },
    {
      kind: "plan" as const,
      change: `${smallest.id} on a plan ${upgrade} times the size`,
      accounts: accounts.map((account) => (account === smallest ? bigger : account)),
    },
    { kind: "warm-up" as const, change: "window warm-up on", accounts },
  ];
}

/** Every strategy on one workload, and then the best of them on changed pools. */
export function compare(workload: Workload, settings: Settings): Pick<Simulation, "strategies" | "best" | "whatIf"> {
  const { pool, readingAge } = settings;
  const turns = workload.turns.toSorted((a, b) => a.at - b.at);
  const play = (strategy: StrategyName, accounts: Accounts, warmUp = false) =>
    replay({ accounts, turns }, policyOf({ ...pool, strategy }), { readingAge, warmUp });

  const strategies = Object.fromEntries(STRATEGY_NAMES.map((name) => [name, play(name, workload.accounts)]));
  // Where no turn is at stake, a few moves are a poor reason to give up the strategy that copes best with a busier week.
  const best = highest<StrategyName>(["adaptive", ...STRATEGY_NAMES], (name) => -(strategies[name]?.refused ?? 0));
  const whatIf = changesTo(workload.accounts, settings).map(({ kind, change, accounts }) => ({
    kind,
    change,
    outcome: play(best, accounts, kind === "warm-up"),
  }));
  return { strategies, best, whatIf };
}
