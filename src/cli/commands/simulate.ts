import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { PoolConfig } from "../../../schemas/config/pool.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { Simulation } from "../../../schemas/output/simulate.ts";
import { compare } from "../../pool/simulate/compare.ts";
import type { Recipe } from "../../pool/simulate/generate.ts";
import { DAY } from "../../pool/simulate/seconds.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { examples, print, printJson, warn } from "../print.ts";
import { withProgress } from "../progress.ts";
import { builtIn, ownTranscripts, type Shape, type Source } from "../simulate/sources.ts";
import { drawSimulation } from "../simulate/view.ts";
import { screenWidth } from "../table.ts";

const number =
  (least: number, most: number, kind: "number" | "whole number" = "number") =>
  (text: string) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= least && value <= most && (kind === "number" || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${least} to ${most}.`);
  };

function parseSizes(text: string): number[] {
  const sizes = text.split(",").map(number(1, 100));
  if (sizes.length > 26) throw new InvalidArgumentError("It must list 26 sizes at most.");
  return sizes;
}

const FORMAT = `
A workload file, with times in seconds from the start:
  { "accounts": [{ "id": "a", "fiveHour": 4000, "weekly": 36000,
                   "weeklyResetAt": 86400 }],
    "turns": [{ "at": 12.5, "session": "s1", "warmCost": 14, "coldCost": 52 }] }`;

const RULES =
  "A turn is served if both windows have room as it starts, and is dropped if no account has. The manual strategy stays on the first account. A turn is warm within an hour of its conversation's last turn on that account. Warm-up turns cost nothing, and start the accounts' windows evenly spread. Model caps and reserves are left out.";

const THRESHOLDS = ["utilizationThreshold", "weeklyUtilizationThreshold"] as const;

/** A threshold replaces each strategy's own, which can change their order. */
const thresholdsOf = (pool: PoolConfig) =>
  THRESHOLDS.filter((key) => pool[key] !== undefined).map(
    (key) => `Every strategy runs with pool.${key} at ${pool[key]}, in place of its own.`,
  );

type Chosen = Shape & { workload?: string; builtin?: Recipe["hours"]; transcripts?: true };

async function sourceFor(context: Context, options: Chosen): Promise<Source> {
  const { workload, builtin, transcripts, sizes, seed } = options;
  if (workload !== undefined) {
    const { readWorkload } = await import("../simulate/workload-file.ts");
    return { source: "file", workload: await readWorkload(workload), pool: {}, assumptions: [] };
  }
  if (builtin || sizes || seed !== undefined) return builtIn(builtin ?? "office", options);
  const own = await ownTranscripts(context, options);
  if (own) return own;
  const lack = "No transcript holds a recent request";
  if (transcripts) throw new Fault(lack, { next: "multi-clawd simulate --builtin office" });
  warn(`${lack}, so this is a built-in workload.`);
  return builtIn("office", options);
}

export const define: Define = (command, context) =>
  command
    .addOption(
      new Option("--transcripts", "play your own Claude Code transcripts (the default)").conflicts([
        "builtin",
        "sizes",
        "seed",
      ]),
    )
    .addOption(
      new Option("--workload <file>", "play a workload file").conflicts([
        ...["transcripts", "builtin"],
        ...["sizes", "seed", "load", "weeks"],
      ]),
    )
    .addOption(new Option("--builtin <hours>", "play a made-up workload").choices(["office", "always"] as const))
    .option("--sizes <list>", "its accounts' plan sizes (default: 1,1,1)", parseSizes)
    .option("--seed <number>", "its seed (default: 1)", number(0, 2 ** 31, "whole number"))
    .option("--load <fraction>", "how much of the weekly quota the work asks for", number(0.01, 3))
    .option("--weeks <count>", "how much to play (default: 4 of transcripts, or 6)", number(1, 52, "whole number"))
    .option("--threshold <fraction>", "as pool.utilizationThreshold", number(0, 1))
    .option("--dwell <seconds>", "as pool.minDwellMs", number(0, DAY))
    .option("--reading-age <seconds>", "how old the readings are that strategies see", number(0, DAY), 0)
    .option("--add <count>", "what if: this many more accounts", number(1, 20, "whole number"), 1)
    .option("--upgrade <factor>", "what if: the smallest plan were this many times the size", number(1, 100), 4)
    .option("--json", "print the report as JSON")
    .addHelpText("after", FORMAT)
    .addHelpText(
      "after",
      examples("simulate", "simulate --builtin office --sizes 20,5 --load 0.9", "simulate --workload week.json --json"),
    )
    .action(async (options) => {
      const { threshold, dwell, readingAge, add, upgrade, json } = options;
      const { source, workload, pool: configured, assumptions } = await sourceFor(context, options);
      const pool = {
        ...configured,
        ...(threshold !== undefined && { utilizationThreshold: threshold }),
        ...(dwell !== undefined && { minDwellMs: dwell * 1000 }),
      };
      const readings = `Readings are exact and ${readingAge > 0 ? `${readingAge} seconds old` : "current"}.`;
      const report: Simulation = {
        source,
        turns: workload.turns.length,
        days: workload.turns.reduce((last, { at }) => Math.max(last, at), 0) / DAY,
        accounts: workload.accounts.map(({ id, fiveHour, weekly }) => ({ id, fiveHour, weekly })),
        ...(await withProgress("Simulating", async () => compare(workload, { pool, readingAge, add, upgrade }))),
        assumptions: [...assumptions, ...thresholdsOf(pool), RULES, readings],
      };
      if (json) printJson(report);
      else print(await drawSimulation(report, screenWidth(context.env)));
    });
