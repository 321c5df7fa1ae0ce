import { join } from "node:path";
import { type Command, Option } from "@commander-js/extra-typings";
import type { Stats, Totals } from "../../../schemas/output/stats.ts";
import { sumActivity } from "../../claude/stats.ts";
import { projectNamed } from "../../pool/members.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { parseCount } from "../parse.ts";
import { examples, paint, plain, print, printJson, warn } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth, table } from "../table.ts";

const DAY_MS = 86_400_000;
const FIGURES = ["sessions", "active", "turns", "input", "output", "cache write", "cache read"];

function compact(count: number): string {
  if (count < 10_000) return String(count);
  const [size, unit] = count < 999_950 ? [1e3, "k"] : count < 999_950_000 ? [1e6, "M"] : [1e9, "B"];
  return `${(count / size).toFixed(1)}${unit}`;
}

/** Hours and minutes, never days: the figure may go on an invoice. */
function hours(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  return `${Math.floor(minutes / 60)}h ${String(minutes % 60).padStart(2, "0")}m`;
}

const cells = ({ sessions, activeMs, turns, tokens }: Totals) => [
  String(sessions),
  hours(activeMs),
  String(turns),
  ...[tokens.input, tokens.output, tokens.cacheWrite, tokens.cacheRead].map(compact),
];

function draw({ by, rows, total }: Stats, width: number): Promise<string> {
  const lines = rows.map((row) => [plain(row.name), ...cells(row)]);
  if (rows.length !== 1) lines.push(["total", ...cells(total)].map((cell) => paint("bold", cell)));
  return table([by, ...FIGURES.map((title) => ({ title, align: "right" as const }))], lines, width);
}

/** `stats` and `project stats` are one report. */
export const defineStats = (command: Command, context: Context) =>
  command
    .argument("[project]", "count only this project's work")
    .option("--days <days>", "how many days back from now", parseCount, 30)
    .addOption(
      new Option("--by <what>", "a row for each of these (default: project, or dir within one or without any)").choices(
        ["project", "dir", "day", "model"] as const,
      ),
    )
    .option("--json", "print the report as JSON")
    .action(async (name, { days, json, ...options }) => {
      const { config } = loadAndWarn(context);
      const project = name === undefined ? undefined : projectNamed(config, name).name;
      const by = options.by ?? (project || config.projects.length === 0 ? "dir" : "project");
      const folders = config.accounts.map(({ folder }) => folder);
      if (folders.length === 0) folders.push(join(context.paths.home, ".claude"));
      const unreadable: string[] = [];
      const stats = await withProgress("Reading transcripts", (update) =>
        sumActivity(config, folders, {
          by,
          project,
          since: Math.max(0, context.now() - days * DAY_MS),
          onProgress: (share) => update(`Reading transcripts: ${Math.floor(share * 100)}%`),
          onUnreadable: (path, code) => unreadable.push(`${path} could not be read (${code}), so it is not counted`),
        }),
      );
      unreadable.forEach(warn);
      if (json) return printJson(stats);
      const period = `the last ${days === 1 ? "24 hours" : `${days} days`}`;
      if (stats.total.sessions === 0) return print(`The transcripts show no work in ${period}.`);
      print(`Work${project ? ` on ${project}` : ""} in ${period}\n\n${await draw(stats, screenWidth(context.env))}`);
    });

export const define: Define = (command, context) =>
  defineStats(command, context).addHelpText(
    "after",
    examples("stats", "stats --days 7 --by day", "stats acme --by model --json"),
  );
