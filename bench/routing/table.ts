// Every rule on a family of workloads. The figures depend on the seeds alone, not on the machine.
import { type PoolConfig, STRATEGY_NAMES } from "../../schemas/config/pool.ts";
import type { Workload } from "../../schemas/workload.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { leastCosts } from "../../src/pool/simulate/calibrate.ts";
import { replay } from "../../src/pool/simulate/replay.ts";
import type { Strategy } from "../../src/pool/strategies/strategy.ts";
import { reportValue } from "../measure.ts";
import { lookAheadBound } from "./bound.ts";
import { type Family, workloadsOf } from "./family.ts";
import { claudeSwap, noForecast, teamclaude } from "./rivals.ts";

const NO_DWELL = "reset-aware, no dwell";
const OLD_READINGS = 300;

const RULES: Record<string, { pool: PoolConfig; strategy?: () => Strategy }> = {
  ...Object.fromEntries(STRATEGY_NAMES.map((strategy) => [strategy, { pool: { strategy } }])),
  [NO_DWELL]: { pool: { strategy: "reset-aware", minDwellMs: 0 } },
  "claude-swap": { pool: { utilizationThreshold: 1 }, strategy: claudeSwap },
  teamclaude: { pool: { utilizationThreshold: 0.98 }, strategy: teamclaude },
  "simple rule": { pool: { utilizationThreshold: 1 }, strategy: () => noForecast },
};
const NAMES = Object.keys(RULES);

/** Percentages: of the turns, and for `work` of what they would cost if none moved. */
function play(workload: Workload, costs: number[], name: string, readingAge: number) {
  const { pool, strategy } = RULES[name];
  let [index, lost] = [0, 0];
  const onTurn = (_: unknown, account: string | undefined) => {
    if (account === undefined) lost += costs[index];
    index += 1;
  };
  const { refused, moves } = replay(workload, policyOf(pool), { readingAge, strategy: strategy?.(), onTurn });
  const { length } = costs;
  return {
    refused: (100 * refused) / length,
    moves: (100 * moves) / length,
    work: (100 * lost) / length / mean(costs),
  };
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function runOf({ classes, workload }: { classes: string[]; workload: Workload }) {
  const costs = leastCosts(workload.turns);
  const all = (age: number) => Object.fromEntries(NAMES.map((name) => [name, play(workload, costs, name, age)]));
  return { classes, current: all(0), old: all(OLD_READINGS), bound: 100 * lookAheadBound(workload) };
}

type Run = ReturnType<typeof runOf>;

const meanOf = (runs: Run[], name: string, figure: "refused" | "moves" | "work", age: "current" | "old" = "current") =>
  mean(runs.map((run) => run[age][name][figure]));

function printRow(title: string, ...cells: (string | number)[]): void {
  const texts = cells.map((cell) => (typeof cell === "number" ? `${cell.toFixed(2)}%` : cell).padStart(14));
  console.log(`  ${title.padEnd(22)}${texts.join("")}`);
}

/** Whether a rule refuses fewer turns than `adaptive` by more than two standard errors of the paired difference. */
function isClearlyBetter(runs: Run[], name: string): boolean {
  const gains = runs.map(({ current }) => current.adaptive.refused - current[name].refused);
  const gain = mean(gains);
  return gain > 2 * Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / (gains.length - 1));
}

function printClasses(runs: Run[]): void {
  const others = NAMES.filter((name) => name !== "adaptive" && name !== "simple rule");
  let beaten = 0;
  printRow("class", "adaptive", "best other", "which");
  for (const title of new Set(runs.flatMap(({ classes }) => classes).sort())) {
    const own = runs.filter(({ classes }) => classes.includes(title));
    const [best] = others.toSorted((a, b) => meanOf(own, a, "refused") - meanOf(own, b, "refused"));
    printRow(title, meanOf(own, "adaptive", "refused"), meanOf(own, best, "refused"), ` ${best}`);
    if (others.some((name) => isClearlyBetter(own, name))) beaten += 1;
  }
  reportValue("classes where another rule is clearly better", beaten, "classes", 0);
}

export function printTable(family: Family, rounds: number): void {
  const runs = Array.from(workloadsOf(family, rounds), runOf);
  console.log(`\n  Simulated, the ${family.name} family: the mean of ${runs.length} workloads`);
  printRow("rule", "refused", "moves", "refused, old", "moves, old", "work refused");
  for (const name of NAMES.toSorted((a, b) => meanOf(runs, a, "refused") - meanOf(runs, b, "refused"))) {
    const pair = (age: "current" | "old") => [meanOf(runs, name, "refused", age), meanOf(runs, name, "moves", age)];
    printRow(name, ...pair("current"), ...pair("old"), meanOf(runs, name, "work"));
  }
  const bound = mean(runs.map((run) => run.bound));
  printRow("look-ahead bound", "", "", "", "", bound);

  for (const age of ["current", "old"] as const) {
    const report = (figure: "refused" | "moves", name: string, most: number) => {
      const ratio = meanOf(runs, "adaptive", figure, age) / meanOf(runs, name, figure, age);
      reportValue(`adaptive, ${figure}, ${age} readings`, ratio, `× ${name}`, age === "current" ? most : undefined);
    };
    report("refused", NO_DWELL, 0.3);
    report("refused", "headroom", 0.6);
    report("moves", "ordered", 0.33);
  }
  for (const name of [NO_DWELL, "headroom"]) reportValue("the bound", bound / meanOf(runs, name, "work"), `× ${name}`);
  const broken = runs.filter((run) => NAMES.some((name) => run.current[name].work < run.bound));
  reportValue("workloads where a rule beats the bound", broken.length, "workloads", 0);
  printClasses(runs);
}
