import { join } from "node:path";
import type { PoolConfig } from "../../../schemas/config/pool.ts";
import type { Simulation } from "../../../schemas/output/simulate.ts";
import type { Workload } from "../../../schemas/workload.ts";
import { inspect } from "../../claude/inspect.ts";
import { COST_ASSUMPTION, readTurns } from "../../claude/workload.ts";
import { percent } from "../../pool/describe.ts";
import { oneOfEachSeat } from "../../pool/evidence.ts";
import { membersOf } from "../../pool/members.ts";
import { WINDOWS_A_WEEK } from "../../pool/plan.ts";
import { calibrate } from "../../pool/simulate/calibrate.ts";
import { generate, type Recipe } from "../../pool/simulate/generate.ts";
import { WEEK } from "../../pool/simulate/seconds.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { warn } from "../print.ts";
import { withProgress } from "../progress.ts";

export interface Source {
  source: Simulation["source"];
  workload: Workload;
  /** The settings that the strategies run with. */
  pool: PoolConfig;
  assumptions: string[];
}

/** The mean 5-hour capacity of a built-in pool: some 250 turns. */
const CAPACITY = 4000;

export interface Shape {
  sizes?: number[];
  load?: number;
  weeks?: number;
  seed?: number;
}

export function builtIn(hours: Recipe["hours"], { sizes = [1, 1, 1], load = 0.8, weeks = 6, seed = 1 }: Shape): Source {
  const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
  const capacities = sizes.map((size) => (size / mean) * CAPACITY);
  const when = hours === "office" ? "on weekdays from 9 to 18" : "round the clock";
  return {
    source: "builtin",
    workload: generate({ capacities, load, hours, days: "uneven", weeks, seed }),
    pool: {},
    assumptions: [
      `The turns are made up (seed ${seed}): bursts of conversations ${when}, which ask for ${percent(load)} of the weekly quota.`,
    ],
  };
}

/** The work of the pool's accounts, or of plain `claude` where there is no pool. Undefined when there was none. */
export async function ownTranscripts(context: Context, { load, weeks = 4 }: Shape): Promise<Source | undefined> {
  const { store, paths } = context;
  const { config } = loadAndWarn(context);
  const now = context.now();
  const pooled = config.pool ? membersOf(config) : config.accounts;
  const folders = pooled.length > 0 ? pooled.map(({ folder }) => folder) : [join(paths.home, ".claude")];
  const { start, turns } = await withProgress("Reading transcripts", (update) =>
    readTurns(folders, {
      since: now - weeks * WEEK * 1000,
      until: now,
      onProgress: (share) => update(`Reading transcripts: ${percent(share)}`),
      onUnreadable: (path, code) => warn(`${path} cannot be read (${code}) and is left out`),
    }),
  );
  if (turns.length === 0) return undefined;

  await inspect(store, pooled, now);
  const evidence = store.facts.evidence();
  const seats = oneOfEachSeat(
    evidence,
    pooled.filter(({ enabled }) => enabled),
  );
  const members = seats.length > 0 ? seats : [{ id: "claude", enabled: true }];
  const { accounts, basis } = calibrate({ members, evidence, turns, start, load });
  const sizes = `A week holds ${WINDOWS_A_WEEK} full 5-hour windows, and plans differ by the multiple in their names.`;
  return {
    source: "transcripts",
    workload: { accounts, turns },
    pool: config.pool ?? {},
    assumptions: [COST_ASSUMPTION, basis, sizes],
  };
}
