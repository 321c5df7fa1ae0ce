import type { PoolUsage, Trend, UsageReport } from "../../../schemas/output/usage.ts";
import { duration, percent, when, windowName } from "../../pool/describe.ts";
import { WEEKLY } from "../../pool/evidence.ts";
import { quotaBar } from "../bar.ts";
import { paint, plain } from "../print.ts";
import { fields, table, wrap } from "../table.ts";
import { ago, leftText } from "./account.ts";

const TITLES = ["account", "window", "left", "resets", "read", "burn", "at that rate"];
const NONE = "-";

function burnText({ perHour }: Trend, window: string): string {
  if (perHour === undefined) return NONE;
  return window === WEEKLY ? `${Math.round(perHour * 2400)}%/day` : `${Math.round(perHour * 100)}%/h`;
}

function courseText({ perHour, runsOutAt, unused = 0 }: Trend, window: string, now: number): string {
  if (runsOutAt !== undefined) {
    return runsOutAt <= now ? paint("red", "is out") : paint("yellow", `runs out ${when(runsOutAt, now)}`);
  }
  if (perHour === undefined) return NONE;
  return window === WEEKLY && unused >= 0.01 ? `${percent(unused)} expires unused` : "lasts";
}

function accountRows({ id, windows }: UsageReport["accounts"][number], now: number): string[][] {
  if (windows.length === 0) return [[id, NONE, NONE, NONE, NONE, NONE, "no current reading"]];
  return windows.map((window) => [
    id,
    plain(window.name),
    leftText(window, 6),
    window.resetsAt === undefined ? NONE : duration(window.resetsAt - now),
    ago(window.readAt, now),
    burnText(window, window.window),
    courseText(window, window.window, now),
  ]);
}

const poolLine = (usage: PoolUsage, now: number) => {
  const trend = `, burning ${burnText(usage, usage.window)}: ${courseText(usage, usage.window, now)}`;
  const isKnown = usage.perHour !== undefined;
  return [windowName(usage), `${quotaBar(1 - usage.left, 6)} left${isKnown ? trend : ""}`] as const;
};

/** The lines of each account together, for a terminal too narrow for the table. */
async function cards(rows: string[][], width: number): Promise<string> {
  const blocks = [...Map.groupBy(rows, ([id = ""]) => id)].map(async ([id, own]) => {
    const lines = own.map(([, name = "", left = "", resets, read, burn, course = ""]) => {
      const parts = [left, `resets in ${resets}`, `read ${read}`, burn, course];
      return [name, parts.filter((part) => !part?.endsWith(NONE)).join(", ")] as const;
    });
    return `${paint("bold", id)}\n${await fields(lines, width, "  ")}`;
  });
  return (await Promise.all(blocks)).join("\n");
}

export async function drawUsage({ at: now, accounts, pool, alerts, refreshed }: UsageReport, width: number) {
  const rows = accounts.flatMap((account) => accountRows(account, now));
  const parts = [await table(TITLES, rows, width, () => cards(rows, width))];
  if (pool && pool.windows.length > 0) {
    const unread = ["left out", pool.unread.join(", ")] as const;
    const lines = await fields([...pool.windows.map((usage) => poolLine(usage, now)), unread], width, "  ");
    parts.push(`${paint("bold", `Pool ${pool.id}`)}\n${lines}`);
  }
  const notes = accounts.flatMap(({ id, pollProblem }) => {
    const detail = refreshed?.find(({ account }) => account === id)?.detail ?? pollProblem;
    return detail ? [paint("dim", plain(`${id} was not refreshed: ${detail}.`))] : [];
  });
  const lines = [...alerts.map(({ text }) => paint("yellow", plain(`! ${text}`))), ...notes];
  parts.push((await Promise.all(lines.map((line) => wrap(line, width, "  ")))).join("\n"));
  return parts.filter(Boolean).join("\n\n");
}
