import type { AccountReport, CapacityReport, Overview, WindowReport } from "../../../schemas/output/overview.ts";
import { duration, when } from "../../pool/describe.ts";
import { FIVE_HOUR, WEEKLY } from "../../pool/evidence.ts";
import { paint, plain } from "../print.ts";
import { fields, table, wrap } from "../table.ts";
import { ago, leftText, loginText, nameText, statusText, windowField } from "./account.ts";

const TITLES = ["#", "account", "email", "plan", "login", "5-hour left", "weekly left", "other caps", "read", "status"];
const NONE = "-";

function standing(account: AccountReport, { pool }: Overview): string {
  const { id, pooled, sameSeatAs } = account;
  return [
    statusText(account),
    ...(pool?.next === id ? [paint("bold", pool.nextModel ? `next ${plain(pool.nextModel)} turn` : "next turn")] : []),
    ...(pool && !pooled ? ["not in the pool"] : []),
    ...(sameSeatAs.length > 0 ? [paint("yellow", `same seat as ${sameSeatAs.join(", ")}`)] : []),
  ].join("; ");
}

function row(account: AccountReport, index: number, overview: Overview): string[] {
  const { at: now } = overview;
  const cell = (window: WindowReport) =>
    leftText(window, 8) + (window.resetsAt === undefined ? "" : ` ${duration(window.resetsAt - now)}`);
  const main = [FIVE_HOUR, WEEKLY].map((span) =>
    account.windows.find(({ window, scope }) => window === span && !scope),
  );
  const others = account.windows.filter((window) => !main.includes(window));
  return [
    String(index + 1),
    nameText(account),
    plain(account.email ?? NONE),
    plain(account.plan ?? NONE),
    loginText(account),
    ...main.map((window) => (window ? cell(window) : NONE)),
    others.map((window) => `${plain(window.name)} ${cell(window)}`).join(", ") || NONE,
    account.readAt === undefined ? "never" : ago(account.readAt, now),
    standing(account, overview),
  ];
}

async function card(account: AccountReport, index: number, overview: Overview, width: number): Promise<string> {
  const { email, plan, readAt, windows } = account;
  const facts = [
    ...[email, plan].flatMap((text) => (text ? [plain(text)] : [])),
    `login ${loginText(account)}`,
    readAt === undefined ? "never read" : `read ${ago(readAt, overview.at)}`,
  ];
  const head = await wrap(`${paint("bold", `${index + 1} ${nameText(account)}`)}  ${facts.join(", ")}`, width, "  ");
  const lines = windows.map((window) => windowField(window, overview.at, width));
  return `${head}\n${await fields([["status", standing(account, overview)], ...lines], width, "  ")}`;
}

function capacityFields(capacity: CapacityReport, now: number): [string, string | undefined][] {
  const { seats, serving, unread, usable, fiveHourLeft, weeklyLeft } = capacity;
  const worth = (share: number) => (Math.floor(share * 100 + 1e-9) / 100).toFixed(2);
  const reset = (first: CapacityReport["firstReset"]) =>
    first && `${first.account}'s ${plain(first.window)} window, ${when(first.at, now)}`;
  const sums = `${worth(usable)} accounts' worth (5-hour ${worth(fiveHourLeft)}, weekly ${worth(weeklyLeft)})`;
  return [
    ["can serve", `${serving} of ${seats}`],
    ["usable", serving > 0 && unread === serving ? undefined : sums],
    ["unknown", unread > 0 ? `${unread} with no current reading; run \`multi-clawd usage\`` : undefined],
    ["first reset", reset(capacity.firstReset)],
    ["last reset", reset(capacity.lastReset)],
  ];
}

/** One line an account where the terminal is wide enough, and otherwise a card each. */
export async function drawOverview(overview: Overview, width: number): Promise<string> {
  const { accounts, pool, at: now } = overview;
  const rows = accounts.map((account, index) => row(account, index, overview));
  const cards = () => Promise.all(accounts.map((account, index) => card(account, index, overview, width)));
  const listing = await table(TITLES, rows, width, async () => (await cards()).join("\n\n"));
  if (!pool) return `${listing}\n\n${await wrap("There is no pool yet; run `multi-clawd setup`.", width)}`;
  const head = await wrap(`${paint("bold", `Pool ${pool.id}`)}, strategy ${pool.strategy}`, width);
  return `${listing}\n\n${head}\n${await fields(capacityFields(pool.capacity, now), width, "  ")}`;
}
