import { setTimeout as sleep } from "node:timers/promises";
import type { Account, Config } from "../../../schemas/config/checked.ts";
import { monitorSettings } from "../../../schemas/config/monitor.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { Refresh, UsageReport } from "../../../schemas/output/usage.ts";
import { usesToken } from "../../claude/files.ts";
import { findAccount } from "../../claude/find-account.ts";
import { inspect } from "../../claude/inspect.ts";
import { readOutlook } from "../../monitor/outlook.ts";
import { probeUsage, refreshUsage } from "../../monitor/refresh.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { monitorOf } from "../monitor.ts";
import { examples, print, printJson } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth } from "../table.ts";
import { drawUsage } from "../views/usage.ts";

const WATCH_MS = 5000;
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

interface Question {
  config: Config;
  /** The accounts that the user named, if any. */
  named: Account[];
  refresh?: boolean;
  probe?: boolean;
}

/** Without a flag, only readings that are older than the poll interval are renewed, and only if polling is on. */
async function renew(context: Context, { config, named, refresh, probe }: Question, say?: (text: string) => void) {
  const monitor = { ...monitorOf(context), config };
  const { poll, pollIntervalMs } = monitorSettings(config);
  const results: Refresh[] = [];
  for (const account of named.length > 0 ? named : config.accounts.filter(({ enabled }) => enabled)) {
    say?.(`Reading ${account.id}`);
    if (probe && usesToken(account)) results.push(await probeUsage(monitor, account, { mayPay: named.length > 0 }));
    else if (refresh) results.push(...(await refreshUsage(monitor, [account])));
    else if (poll) await refreshUsage(monitor, [account], { intervalMs: pollIntervalMs });
  }
  return refresh || probe ? results : undefined;
}

function report({ store, now }: Context, { config, named }: Question, refreshed?: Refresh[]): UsageReport {
  const outlook = { ...readOutlook(store, config, now()), refreshed };
  if (named.length === 0) return outlook;
  const isNamed = (id?: string) => id === undefined || named.some((account) => account.id === id);
  const accounts = outlook.accounts.filter(({ id }) => isNamed(id));
  return { ...outlook, accounts, alerts: outlook.alerts.filter(({ account }) => isNamed(account)) };
}

async function watch(context: Context, question: Question, json: boolean): Promise<never> {
  for (;;) {
    const usage = report(context, question);
    if (json) printJson(usage, 0);
    else print(`${process.stdout.isTTY ? CLEAR_SCREEN : "\n"}${await drawUsage(usage, screenWidth(context.env))}`);
    await sleep(WATCH_MS);
    await renew(context, { ...question, refresh: false, probe: false });
  }
}

export const define: Define = (command, context) =>
  command
    .argument("[accounts...]", "only these: by id, position, folder or part of the email")
    .option("--refresh", "poll stored logins now, even those with a recent reading")
    .option("--probe", "read each setup-token account with one tiny turn, which uses a little quota")
    .option("--watch", "keep the report up to date until Ctrl-C")
    .option("--json", "print the report as JSON; with --watch, one line each time")
    .addHelpText("after", examples("usage", "usage --refresh", "usage --probe claw3", "usage --watch"))
    .action(async (names, { json = false, ...options }) => {
      const { config } = loadAndWarn(context);
      if (config.accounts.length === 0) throw new Fault("There are no accounts yet", { next: "multi-clawd setup" });
      const named = [...new Set(await Promise.all(names.map((name) => findAccount(config.accounts, name))))];
      const question = { config, named, ...options };
      await inspect(context.store, config.accounts, context.now());
      const refreshed = await withProgress("Reading usage", (say) => renew(context, question, say));
      if (options.watch) await watch(context, question, json);
      const usage = report(context, question, refreshed);
      if (json) printJson(usage);
      else print(await drawUsage(usage, screenWidth(context.env)));
      if (refreshed?.some(({ outcome }) => outcome === "failed")) process.exitCode = 1;
    });
