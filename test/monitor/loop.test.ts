import { expect, test } from "vitest";
import { claimant, holderOf, MONITOR_DUTY } from "../../src/monitor/duty.ts";
import { pollJob } from "../../src/monitor/jobs.ts";
import { type Job, TICK_MS, ticker } from "../../src/monitor/loop.ts";
import { deliveryJob } from "../../src/monitor/news.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";
import { ageUsageCache, HOUR, MINUTE, monitorIn, polls, reading } from "./world.ts";

/** Ticks on a clock that the test moves. */
function clockwork(jobsOf: (now: () => number) => Job[], { start = Date.now(), onDuty = () => true } = {}) {
  let time = start;
  const warnings: string[] = [];
  const now = () => time;
  const { signal } = new AbortController();
  const tick = ticker(jobsOf(now), { now, onDuty, warn: (message) => warnings.push(message), signal });
  const after = (ms: number) => {
    time += ms;
    return tick();
  };
  return { after, warnings };
}

function counter(name: string, everyMs: number, exclusive = false) {
  const job = { name, everyMs, exclusive, runs: 0, run: async () => job.runs++ };
  return job;
}

test("after sleep, an account is polled once, a tick after waking so that the network is up", async () => {
  const { api, home } = await scratchWorld();
  const monitor = monitorIn(home, { accounts: [home.login("a")] });
  const { after, warnings } = clockwork(
    (now) => [pollJob(() => ({ ...monitor, now }), { info() {}, warn: expect.fail })],
    { start: Date.now() - 8 * HOUR },
  );
  await after(0);
  ageUsageCache(monitor.config.accounts[0].folder, 8 * HOUR);
  api.account("a").use("five_hour", 0.6);

  await after(8 * HOUR - TICK_MS);
  expect(polls(api)).toHaveLength(1);
  for (let ticks = 0; ticks < 9; ticks += 1) await after(TICK_MS);
  expect(polls(api)).toHaveLength(2);
  expect(monitor.store.facts.evidence().get("a")?.readings[0].used).toBe(0.6);
  expect(warnings).toEqual([]);
});

test("jobs keep their pace after the clock is set back", async () => {
  const job = counter("job", MINUTE);
  const { after } = clockwork(() => [job]);
  await after(0);
  await after(-24 * HOUR);
  for (let ticks = 0; ticks < 18; ticks += 1) await after(TICK_MS);
  expect(job.runs).toBe(5);
});

test("a job that hangs is not started again, and one that fails is told of once; neither holds up the rest", async () => {
  const [hangs, works] = [counter("hangs", 0), counter("works", 0)];
  hangs.run = () => new Promise(() => hangs.runs++);
  const fails = { name: "fails", everyMs: 0, run: () => Promise.reject(new Error("no")) };
  const { after, warnings } = clockwork(() => [hangs, fails, works]);
  after(0);
  await expect.poll(() => works.runs).toBe(1);
  await after(TICK_MS);
  await after(TICK_MS);
  expect([hangs.runs, works.runs, warnings]).toEqual([1, 3, ["fails: no"]]);
});

test("a process that stands by does only its own jobs", async () => {
  const jobs = [counter("shared", 0, true), counter("own", 0)];
  await clockwork(() => jobs, { onDuty: () => false }).after(0);
  expect(jobs.map(({ runs }) => runs)).toEqual([0, 1]);
});

test.each([
  ["has hung", 2 * MINUTE],
  ["last renewed it before the clock was set back", -HOUR],
])("the duty has one holder, and passes on from one that %s", (_, jump) => {
  const home = scratchHome();
  let time = Date.now();
  const [gateway, daemon] = (["gateway", "daemon"] as const).map((role) =>
    claimant(monitorIn(home, {}).store, role, () => time),
  );
  for (let ticks = 0; ticks < 30; ticks += 1) {
    expect([gateway.hold(MONITOR_DUTY), daemon.hold(MONITOR_DUTY)]).toEqual([true, false]);
    time += TICK_MS;
  }
  time += jump;
  expect([daemon.hold(MONITOR_DUTY), gateway.hold(MONITOR_DUTY)]).toEqual([true, false]);
  gateway.release();
  expect(holderOf(monitorIn(home, {}).store, MONITOR_DUTY, time)?.role).toBe("daemon");
});

test("an alert that did not arrive is tried ever more slowly, arrives once, and is withdrawn at the reset", async () => {
  const home = scratchHome();
  const monitor = monitorIn(home, { accounts: [home.login("a")] });
  const start = Date.now();
  monitor.store.facts.record("a", [reading("five_hour", 0.97, start, start + 10 * MINUTE)]);
  const sent: string[] = [];
  const { after, warnings } = clockwork(
    (now) => {
      const send = ({ raised }: { raised: unknown[] }) => {
        if (sent.push(`${(now() - start) / 1000} ${raised.length > 0 ? "raised" : "withdrawn"}`) < 4)
          throw new Error("down");
      };
      return [deliveryJob({ name: "route", isOn: () => true, send }, () => ({ ...monitor, now }))];
    },
    { start: start - TICK_MS },
  );
  for (let ticks = 0; ticks < 90; ticks += 1) await after(TICK_MS);
  expect(sent).toEqual(["0 raised", "30 raised", "90 raised", "210 raised", "600 withdrawn"]);
  expect(warnings).toEqual(["route: down"]);
});
