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

export interface Family {
  name: string;
  days: Recipe["days"];
  /** Multiplies every plan, and so the number of conversations that make up a load. */
  scale: number;
  firstSeed: number;
}

/** No weight of `adaptive` was fitted on these seeds, nor was the scale of `large` chosen on them. */
export const FAMILIES: Family[] = [
  { name: "even", days: "even", scale: 1, firstSeed: 20_000 },
  { name: "uneven", days: "uneven", scale: 1, firstSeed: 10_000 },
  { name: "large", days: "even", scale: 2, firstSeed: 30_000 },
];

/** Every pool, at every load, in office hours and round the clock: 48 workloads of six weeks for each round. */
export function* workloadsOf({ days, scale, firstSeed }: Family, rounds: number) {
  let seed = firstSeed;
  for (let round = 0; round < rounds; round += 1) {
    for (const hours of ["office", "always"] as const) {
      for (const load of LOADS) {
        for (const pool of POOLS) {
          const capacities = pool.map((capacity) => capacity * scale);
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
