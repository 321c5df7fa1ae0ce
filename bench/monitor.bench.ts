// The monitor at ten times the usual size: 50 accounts, each with a 200 kB profile, and 100,000 history rows. First the
// longest that one job, or all of them in one tick, keeps the event loop from turning, as the gateway would feel it; the
// store is written before each run, so no cache helps. Then `usage`, beside `node -e 0`. Last, on Linux, a daemon with
// three accounts that has polled them all, beside a Node that does nothing: resident memory, and CPU over 30 seconds.
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep, setImmediate as turn } from "node:timers/promises";
import { profileFile, readJson } from "../src/claude/files.ts";
import { runProcess } from "../src/claude/run-process.ts";
import { resolveEnvRef } from "../src/claude/secret-ref.ts";
import { checkConfig } from "../src/config/check.ts";
import { monitorJobs } from "../src/monitor/jobs.ts";
import { type Job, ticker } from "../src/monitor/loop.ts";
import type { Monitor } from "../src/monitor/monitor.ts";
import { wakeJob } from "../src/plugin/heartbeat.ts";
import type { Fact } from "../src/pool/evidence.ts";
import { StandInApi } from "../test/support/api/index.ts";
import { Home } from "../test/support/home.ts";
import { until } from "../test/support/until.ts";
import { interleave, reportRatio, reportValue, timed } from "./measure.ts";

const [ACCOUNTS, ROWS, MINUTE] = [50, 100_000, 60_000];
const IDLE_MS = 30_000;

function configure(home: Home, count: number, monitor = {}) {
  const accounts = Array.from({ length: count }, (_, index) => home.login(`claw${index + 1}`));
  const block = { accounts, pool: { accounts: accounts.map(({ id }) => id) }, monitor };
  home.configure(block);
  return checkConfig(block, home.paths).config;
}

/** Every fifth account is past the alert level, and each has two model caps. */
async function crowded(home: Home, api: StandInApi): Promise<Monitor> {
  const config = configure(home, ACCOUNTS, {
    warmUp: true,
    webhookUrlFile: home.write("hook", `${api.url}/api/hello`),
  });
  const store = home.store();
  const windows = [["five_hour"], ["seven_day"], ["seven_day", "fable"], ["seven_day", "sonnet"]];
  const [each, now] = [ROWS / ACCOUNTS / windows.length, Date.now()];
  const projects = Object.fromEntries(
    Array.from({ length: 1000 }, (_, n) => [`/work/${n}`, { note: "x".repeat(160) }]),
  );
  for (const [index, account] of config.accounts.entries()) {
    writeFileSync(profileFile(account), JSON.stringify({ ...(await readJson(profileFile(account))), projects }));
    const facts = windows.flatMap(([window, scope]) =>
      Array.from({ length: each }, (_, step): Fact => {
        const [at, used] = [now - (each - 1 - step) * 5 * MINUTE, ((index % 5 ? 0.5 : 0.97) * step) / each];
        return { kind: "reading", window, scope, at, used, resetsAt: now + 120 * MINUTE };
      }),
    );
    store.facts.record(account.id, facts);
  }
  return { config, store, env: home.env, now: Date.now, run: runProcess, resolveRef: resolveEnvRef(home.env) };
}

async function longestStall(work: () => Promise<unknown>): Promise<number> {
  let [longest, isDone] = [0, false];
  const working = turn()
    .then(work)
    .finally(() => {
      isDone = true;
    });
  while (!isDone) longest = Math.max(longest, await timed(turn));
  await working;
  return longest;
}

async function measureJobs(monitor: Monitor): Promise<void> {
  const fail = (message: string) => {
    throw new Error(message);
  };
  const api = { runtime: { system: { requestHeartbeat() {} } } };
  const jobs = [...monitorJobs(() => monitor, { info() {}, warn() {} }), wakeJob({ ...monitor, api } as any)];
  const options = { now: Date.now, onDuty: () => true, warn: fail, signal: new AbortController().signal };
  const stallOf = (some: Job[]) => () => {
    monitor.store.database.transact((sql) => sql("DELETE FROM deliveries").run());
    return longestStall(ticker(some, options));
  };
  const measures = Object.fromEntries(jobs.map((job) => [`the ${job.name} job`, stallOf([job])]));
  const stalls = await interleave(7, { ...measures, "all jobs at once": stallOf(jobs) });
  for (const [name, ms] of Object.entries(stalls)) reportValue(`longest stall by ${name}`, ms, "ms", 20);
}

async function measureUsage(home: Home): Promise<void> {
  const { node, usage } = await interleave(5, {
    node: () => timed(() => home.run(process.execPath, ["-e", "0"])),
    usage: () =>
      timed(async () => {
        const { stdout, stderr } = await home.cli(["usage"]);
        if (!String(stdout).includes(`claw${ACCOUNTS}`)) throw new Error(`usage failed: ${stderr}`);
      }),
  });
  reportRatio(`usage, ${ACCOUNTS} accounts`, usage, { name: "node -e 0", ms: node });
}

const megabytesOf = (pid?: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;

/** User and system time, which the kernel counts in hundredths of a second. */
function cpuMsOf(pid?: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

async function measureDaemon(home: Home, api: StandInApi): Promise<void> {
  configure(home, 3);
  const [daemon, node] = [home.cli(["daemon"]), home.run(process.execPath, ["-e", "setInterval(() => {}, 1e6)"])];
  try {
    await until(() => api.others.filter(({ path }) => path === "/api/oauth/usage").length === 3, "three polls");
    await sleep(15_000);
    const before = cpuMsOf(daemon.pid);
    await sleep(IDLE_MS);
    reportValue("an idle daemon's CPU", ((cpuMsOf(daemon.pid) - before) / IDLE_MS) * 100, "% of a core");
    reportValue("its memory", megabytesOf(daemon.pid), "MB", 70);
    reportValue("an idle Node's memory", megabytesOf(node.pid), "MB");
  } finally {
    for (const child of [daemon, node]) child.kill();
    await Promise.all([daemon, node]);
  }
}

const api = await StandInApi.start();
const [large, usual] = [new Home(api), new Home(api)];
try {
  const monitor = await crowded(large, api);
  await measureJobs(monitor);
  monitor.store.database.close();
  await measureUsage(large);
  if (process.platform === "linux") await measureDaemon(usual, api);
} finally {
  for (const home of [large, usual]) home.remove();
  await api.close();
}
