import { setFlagsFromString } from "node:v8";
import { Fault } from "../../../schemas/fault.ts";
import type { DaemonStatus } from "../../../schemas/output/daemon.ts";
import { findClaude } from "../../claude/executable.ts";
import { describeProblem } from "../../config/prune.ts";
import { keysJob } from "../../integrations/keys/job.ts";
import type { Key } from "../../integrations/keys/keyring.ts";
import { runDaemon } from "../../monitor/daemon.ts";
import { DAEMON_DUTY, holderOf, MONITOR_DUTY } from "../../monitor/duty.ts";
import { logFile, openLog } from "../../monitor/log.ts";
import { openStore } from "../../pool/store/index.ts";
import { selfOf } from "../../terminal/self.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { monitorOf } from "../monitor.ts";
import { examples, plain, print, printJson, warn } from "../print.ts";
import { fields, screenWidth } from "../table.ts";

/** The running daemon needs none of this, and it is meant to stay small. */
const loadAutostart = async () => ({
  ...(await import("../autostart.ts")),
  ...(await import("../../monitor/autostart/apply.ts")),
});

/** The HTTP library would stay in the daemon's memory for good, so keys are checked by a process that ends. */
const checkElsewhere = (context: Context) => async (keys: readonly Key[], signal: AbortSignal) => {
  const { node, script } = selfOf(context.paths);
  const argv = [node, script, "keys", "check", "--json", "--", ...keys.map(({ name }) => name)] as const;
  const options = { env: context.env as Record<string, string>, timeoutMs: 600_000, signal };
  const { code, stderr } = await monitorOf(context).run(argv, options);
  if (code !== 0) throw new Error(stderr || "the check did not finish");
};

async function serve(context: Context): Promise<void> {
  // It sleeps nearly all the time, so a small heap is worth more than speed.
  setFlagsFromString("--optimize-for-size");
  const { paths, now } = context;
  const log = openLog(logFile(paths), now, print);
  for (const problem of context.load().problems) log.warn(describeProblem(problem));
  const store = openStore(paths.storeFile, { waitMs: 2000, onFault: log.warn });
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stop.abort());
  const daemon = { ...monitorOf(context), store, log, loadConfig: () => context.load().config };
  await runDaemon(
    { ...daemon, moreJobs: () => [keysJob(paths, daemon, checkElsewhere(context))] },
    stop.signal,
  ).finally(() => store.database.close());
}

async function install(context: Context, { widget = false, dryRun = false }): Promise<void> {
  const { autostartOf, takeSteps, installSteps, uninstallSteps, isInstalled } = await loadAutostart();
  const plan = autostartOf(context);
  if (/[\\/]_npx[\\/]/.test(plan.script)) {
    throw new Fault("This copy is in npx's cache, which does not last", { next: "npm install --global multi-clawd" });
  }
  findClaude(context.load().config, context.env);
  for (const name of plan.withheld) warn(`${name} holds a password, so the service does not get it`);
  const steps = [...installSteps(plan.daemon), ...(widget ? installSteps : uninstallSteps)(plan.widget)];
  const fresh = [plan.daemon, plan.widget].filter((service) => !isInstalled(service));
  try {
    await takeSteps(context, steps, { dryRun });
  } catch (error) {
    // Left behind, the files would pass for a service that works.
    await takeSteps(context, fresh.flatMap(uninstallSteps), {});
    throw error;
  }
  if (!dryRun) print(`The daemon is started, and starts at each login${widget ? ", as does the widget" : ""}.`);
}

async function uninstall(context: Context, options: { dryRun?: boolean }): Promise<void> {
  const { autostartOf, takeSteps, uninstallSteps } = await loadAutostart();
  const { daemon, widget } = autostartOf(context);
  const steps = [daemon, widget].flatMap(uninstallSteps);
  if (steps.length === 0) return print("The daemon is not installed.");
  await takeSteps(context, steps, options);
  if (!options.dryRun) print("The daemon no longer starts at login.");
}

async function status(context: Context, { json = false }): Promise<void> {
  const { autostartOf, isInstalled } = await loadAutostart();
  const plan = autostartOf(context);
  const [installed, widget] = [plan.daemon, plan.widget].map((own) =>
    isInstalled(own) ? own.files[0].path : undefined,
  );
  const [daemon, duty] = [DAEMON_DUTY, MONITOR_DUTY].map((name) => holderOf(context.store, name, context.now()));
  const onDuty = duty && { role: duty.role, pid: duty.pid };
  const report: DaemonStatus = { pid: daemon?.pid, installed, widget, onDuty, log: logFile(context.paths) };
  if (json) return printJson(report);
  const stopped = installed ? "not running; see the log, or run `multi-clawd daemon install` again" : "not running";
  const lines = [
    ["daemon", daemon ? `running as process ${daemon.pid}` : stopped],
    ["at login", installed ? plain(installed) : "no; run `multi-clawd daemon install`"],
    ["widget", widget && plain(widget)],
    ["on duty", duty ? `the ${duty.role}, process ${duty.pid}` : "nobody"],
    ["log", plain(report.log)],
  ] as const;
  print(await fields(lines, screenWidth(context.env)));
}

export const define: Define = (command, context) => {
  const dryRun = ["--dry-run", "show the files and commands, and change nothing"] as const;
  command
    .addHelpText("after", examples("daemon", "daemon install --widget", "daemon status", "daemon uninstall"))
    .action(() => serve(context));
  command
    .command("install")
    .description("start the daemon now and at each login")
    .option("--widget", "also open the dashboard's widget at login")
    .option(...dryRun)
    .addHelpText("after", examples("daemon install", "daemon install --widget --dry-run"))
    .action((options) => install(context, options));
  command
    .command("status")
    .description("show whether the daemon runs, and who does the polling")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("daemon status --json"))
    .action((options) => status(context, options));
  command
    .command("uninstall")
    .description("stop the daemon and the widget, and no longer start them at login")
    .option(...dryRun)
    .addHelpText("after", examples("daemon uninstall"))
    .action((options) => uninstall(context, options));
};
