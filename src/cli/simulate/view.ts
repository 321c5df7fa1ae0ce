import type { Outcome, Simulation } from "../../../schemas/output/simulate.ts";
import { paint, plain } from "../print.ts";
import { table, wrap } from "../table.ts";

const SOURCES = { file: "the workload", builtin: "a built-in workload", transcripts: "your transcripts" };
const FIGURES = ["refused", "share", "moves", "lost to moves"].map((title) => ({ title, align: "right" as const }));

const share = (part: number, whole: number) => `${((100 * part) / (whole || 1)).toFixed(2)}%`;
const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

function verdictOf({ strategies, best }: Simulation): string {
  const { refused = 0, refusedForTheWeek = 0 } = strategies[best] ?? {};
  const setting = `multi-clawd config set pool.strategy ${best}`;
  if (refused === 0) return `${best} serves every turn. To use it: ${setting}`;
  const weekly = Math.round((100 * refusedForTheWeek) / refused);
  const cause = `${weekly}% of those find the week's quota spent, and the rest a 5-hour limit`;
  return `${best} refuses the fewest turns; ${cause}. To use it: ${setting}`;
}

export async function drawSimulation(report: Simulation, width: number): Promise<string> {
  const { source, turns, days, accounts, strategies, best, whatIf, assumptions } = report;
  const rowOf = (name: string, { refused, moves, spent, spentOnMoves }: Outcome) => [
    name,
    String(refused),
    share(refused, turns),
    String(moves),
    share(spentOnMoves, spent),
  ];
  const extent = `${count(turns, "turn")} over ${count(Math.ceil(days), "day")}, on ${count(accounts.length, "account")}`;
  const ranked = Object.entries(strategies).sort(([, a], [, b]) => a.refused - b.refused || a.moves - b.moves);
  const notes = await Promise.all(assumptions.map((text) => wrap(`- ${plain(text)}`, width, "  ")));
  const parts = await Promise.all([
    wrap(`Simulated from ${SOURCES[source]}: ${extent}.`, width),
    table(
      ["strategy", ...FIGURES],
      ranked.map(([name, outcome]) => rowOf(name === best ? paint("bold", name) : name, outcome)),
      width,
    ),
    wrap(verdictOf(report), width),
    table(
      [`what if (${best})`, ...FIGURES],
      whatIf.map(({ change, outcome }) => rowOf(plain(change), outcome)),
      width,
    ),
    [paint("dim", "Assumptions"), ...notes].join("\n"),
  ]);
  return parts.join("\n\n");
}
