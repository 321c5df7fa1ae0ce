import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Account } from "../../schemas/config/checked.ts";
import { monitorSettings } from "../../schemas/config/monitor.ts";
import { recheckLogin } from "../claude/admit.ts";
import { clearLogin, noteExpiry } from "./logins.ts";
import type { Job } from "./loop.ts";
import type { Monitor } from "./monitor.ts";
import { deliveryJob, linesOf } from "./news.ts";
import { refreshUsage } from "./refresh.ts";
import { warmUp } from "./warm-up.ts";
import { webhookRoute } from "./webhook.ts";

/** The provider refuses polls that arrive together, even for different accounts. */
const STAGGER_MS = 2000;

export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

/** An account's files and the store are read without waiting, so the event loop gets a turn before each account. */
async function* enabledIn({ config }: Monitor, signal: AbortSignal): AsyncGenerator<Account> {
  for (const account of config.accounts) if (account.enabled) yield nextTurn(account, { signal });
}

/** Stopping the loop ends the `claude` that a job has running. */
const until = (signal: AbortSignal, monitor: Monitor): Monitor => ({
  ...monitor,
  run: (argv, options) => monitor.run(argv, { ...options, signal }),
});

export function pollJob(current: () => Monitor, log: Log): Job {
  const problems = new Map<string, string | undefined>();
  const run = async (signal: AbortSignal) => {
    const monitor = until(signal, current());
    const { poll, pollIntervalMs: intervalMs } = monitorSettings(monitor.config);
    if (!poll) return;
    for await (const account of enabledIn(monitor, signal)) {
      const [result] = await refreshUsage(monitor, [account], { intervalMs });
      signal.throwIfAborted();
      if (!result || result.outcome === "skipped") continue;
      if (result.detail !== problems.get(account.id)) {
        if (result.detail) log.warn(`${account.id} could not be polled: ${result.detail}`);
        else log.info(`${account.id} can be polled again.`);
      }
      problems.set(account.id, result.detail);
      await sleep(STAGGER_MS, undefined, { signal });
    }
  };
  return { name: "poll", everyMs: 30_000, exclusive: true, run };
}

/** A parked login serves no turn that would show it to be gone, or about to lapse. */
async function watchLogins(monitor: Monitor, signal: AbortSignal): Promise<void> {
  if (!monitorSettings(monitor.config).poll) return;
  for await (const account of enabledIn(monitor, signal)) {
    // Resolving a secret reference may prompt its owner, or be billed.
    if (account.login.kind === "token-ref") continue;
    // Files that cannot be read leave an account as it stood.
    await clearLogin(monitor, account)
      .then((launch) => (launch.kind === "launch" ? noteExpiry(monitor, launch) : undefined))
      .catch(() => {});
  }
}

/** Withdraws a dead login's alert soon after the user signs in again. It reads nothing for a working login. */
const recheckLogins = ({ config, store, now }: Monitor) =>
  Promise.allSettled(config.accounts.map((account) => recheckLogin(store, account, now())));

async function warmAll(monitor: Monitor, log: Log, signal: AbortSignal): Promise<void> {
  if (!monitorSettings(monitor.config).warmUp) return;
  for await (const account of enabledIn(monitor, signal)) {
    const outcome = await warmUp(monitor, account);
    if (outcome) log.info(outcome);
  }
}

/** The jobs that the gateway and the daemon share. `current` gives the config as it is at that moment. */
export function monitorJobs(current: () => Monitor, log: Log): Job[] {
  const shared = (name: string, everyMs: number, run: (monitor: Monitor, signal: AbortSignal) => Promise<unknown>) => ({
    name,
    everyMs,
    exclusive: true,
    run: async (signal: AbortSignal) => run(until(signal, current()), signal),
  });
  const toLog = (news: Parameters<typeof linesOf>[0]) => {
    for (const line of linesOf(news)) log.warn(line);
  };
  return [
    pollJob(current, log),
    shared("logins", 15 * 60_000, watchLogins),
    shared("sign-ins", 30_000, recheckLogins),
    shared("warm-up", 60_000, (monitor, signal) => warmAll(monitor, log, signal)),
    deliveryJob({ name: "log", exclusive: true, isOn: () => true, send: toLog }, current),
    deliveryJob(webhookRoute, current),
  ];
}
