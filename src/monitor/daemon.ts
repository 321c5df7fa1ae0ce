import type { Config } from "../../schemas/config/checked.ts";
import { monitorSettings } from "../../schemas/config/monitor.ts";
import { Fault } from "../../schemas/fault.ts";
import { claimant, DAEMON_DUTY, holderOf, MONITOR_DUTY } from "./duty.ts";
import { type Log, monitorJobs } from "./jobs.ts";
import { type Job, runLoop } from "./loop.ts";
import type { Monitor } from "./monitor.ts";
import { type AlertRoute, deliveryJob, linesOf } from "./news.ts";
import { notifyDesktop } from "./notify.ts";

export interface Daemon extends Omit<Monitor, "config"> {
  loadConfig: () => Config;
  log: Log;
  /** Jobs from the layers above. */
  moreJobs?: (current: () => Monitor) => Job[];
}

/** Not exclusive: the gateway shows nothing on the desktop, so the daemon does even while it stands by. */
const desktopRoute: AlertRoute = {
  name: "desktop",
  isOn: ({ config }) => monitorSettings(config).desktop,
  async send(news, monitor) {
    if (await notifyDesktop({ title: "multi-clawd", body: linesOf(news).join(" ") }, monitor)) return;
    throw new Error("no notification could be shown; without a desktop, set monitor.desktop to false");
  },
};

/** Runs until `signal` aborts. A config that stops being readable leaves the last good one in force. */
export async function runDaemon({ loadConfig, log, moreJobs, ...rest }: Daemon, signal: AbortSignal): Promise<void> {
  const { store, now } = rest;
  let config = loadConfig();
  const current = () => ({ ...rest, config });
  const { hold, release } = claimant(store, "daemon", now);
  if (!hold(DAEMON_DUTY)) {
    const other = holderOf(store, DAEMON_DUTY, now());
    if (!other) throw new Fault(`The store ${store.database.file} cannot be written`);
    throw new Fault(`The daemon is already running, as process ${other.pid}`, { next: "multi-clawd daemon status" });
  }

  let hadDuty: boolean | undefined;
  const onDuty = () => {
    const hasDuty = hold(DAEMON_DUTY) && hold(MONITOR_DUTY);
    if (hasDuty !== hadDuty) log.info(hasDuty ? "On duty." : "Standing by while another process polls.");
    hadDuty = hasDuty;
    return hasDuty;
  };
  const reload = async () => {
    config = loadConfig();
  };
  const jobs = [
    { name: "config", everyMs: 60_000, run: reload },
    ...monitorJobs(current, log),
    deliveryJob(desktopRoute, current),
    ...(moreJobs?.(current) ?? []),
  ];
  log.info(`Started as process ${process.pid}.`);
  await runLoop(jobs, { now, onDuty, warn: log.warn, signal }).finally(release);
  log.info("Stopped.");
}
