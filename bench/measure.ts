export const median = (samples: number[]) => samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];

export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Medians of several measurements, taken in turn so that the machine's drift falls on all alike. Round 0 is a warm-up. */
export async function interleave<K extends string>(
  rounds: number,
  measures: Record<K, (round: number) => Promise<number>>,
) {
  const entries = Object.entries<(round: number) => Promise<number>>(measures);
  const samples = new Map(entries.map(([name]) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round += 1) {
    for (const [name, measure] of round % 2 ? entries : entries.toReversed()) {
      const ms = await measure(round);
      if (round > 0) samples.get(name)!.push(ms);
    }
  }
  return Object.fromEntries([...samples].map(([name, values]) => [name, median(values)])) as Record<K, number>;
}

const figure = (value: number) => (value < 10 ? value.toFixed(2) : value.toFixed(0));
const verdict = (value: number, most?: number) =>
  most === undefined ? "" : ` (target ${most}: ${value <= most ? "met" : "MISSED"})`;

/** Prints a time beside its floor. */
export function reportRatio(what: string, ms: number, floor: { name: string; ms: number }, most?: number): void {
  const ratio = ms / floor.ms;
  console.log(
    `  ${what}: ${figure(ms)} ms, ${ratio.toFixed(2)} × ${floor.name} at ${figure(floor.ms)} ms${verdict(ratio, most)}`,
  );
}

/** Prints a figure that has no floor. */
export function reportValue(what: string, value: number, unit: string, most?: number): void {
  console.log(`  ${what}: ${figure(value)} ${unit}${verdict(value, most)}`);
}
