import { generate, type Recipe } from "../../src/pool/simulate/generate.ts";

const POOLS = [
  [4000, 4000],
  [4000, 4000, 4000],
  [4000, 4000, 4000, 4000],
  [8000, 2000],
  [8000, 2000, 2000],
  [8000, 8000, 2000, 2000],
];
const LOADS = [0.5, 0.65, 0.8, 0.95];

/** The weights of `adaptive` were fitted on none of these workloads. */
const FIRST_SEED = 10_000;

/** Every pool, at every load, in office hours and round the clock: 48 workloads of six weeks for each round. */
export function* family(days: Recipe["days"], rounds: number) {
  let seed = days === "even" ? 2 * FIRST_SEED : FIRST_SEED;
  for (let round = 0; round < rounds; round += 1) {
    for (const hours of ["office", "always"] as const) {
      for (const load of LOADS) {
        for (const capacities of POOLS) {
          const classes = [
            `${hours}, ${load * 100}% load`,
            `${capacities.length} accounts`,
            new Set(capacities).size > 1 ? "mixed sizes" : "equal sizes",
          ];
          yield { classes, workload: generate({ capacities, load, hours, days, weeks: 6, seed: seed++ }) };
        }
      }
    }
  }
}
