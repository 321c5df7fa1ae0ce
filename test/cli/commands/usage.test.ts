import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { UsageReport } from "../../../schemas/output/usage.ts";
import { HOUR, monitorIn, polls, reading } from "../../monitor/world.ts";
import { reportOf } from "../../support/report.ts";
import { scratchWorld } from "../../support/scratch.ts";

async function pooled(monitor = {}) {
  const { api, home } = await scratchWorld();
  home.configure({ accounts: [home.login("a"), home.tokenLogin("t")], pool: { accounts: ["a", "t"] }, monitor });
  const usage = async (...args: string[]) => reportOf(UsageReport, await home.cli(["usage", "--json", ...args]));
  return { api, home, usage, facts: monitorIn(home, {}).store.facts };
}

test("usage polls a stale login once, and spends a turn on a setup token only with --probe", async () => {
  const { api, usage } = await pooled();
  api.account("a").use("five_hour", 0.96);
  api.account("t").use("five_hour", 0.3);
  expect(await usage()).toMatchObject({
    accounts: [{ windows: [{ used: 0.96 }, { used: 0.2 }] }, { windows: [] }],
    pool: { unread: ["t"] },
    alerts: [{ kind: "usage", account: "a" }],
  });
  expect((await usage("--refresh")).refreshed).toMatchObject([
    { outcome: "skipped", detail: expect.stringContaining("next poll is allowed") },
    { outcome: "skipped", detail: expect.stringContaining("--probe") },
  ]);
  expect([polls(api), api.requests]).toEqual([["a"], []]);

  const { accounts, alerts } = await usage("--probe", "t");
  expect([accounts.length, accounts[0].windows[0].used, alerts]).toEqual([1, expect.closeTo(0.3, 1), []]);
  expect(api.requests).toMatchObject([{ account: "t", status: 200 }]);
});

test("the table shows the burn rate, the time to run out and the quota that will expire", async () => {
  const { api, home, facts } = await pooled({ poll: false });
  const now = Date.now();
  facts.record("a", [reading("five_hour", 0.8, now, now + 3 * HOUR), reading("seven_day", 0.2, now, now + 84 * HOUR)]);
  const { stdout } = await home.cli(["usage"], { env: { COLUMNS: "140" } });
  expect(stdout).toMatch(/a +5-hour .* 20% .* 40%\/h +runs out in (29|30)m/);
  expect(stdout).toMatch(/a +weekly .* 80% .* 6%\/day +60% expires unused/);
  expect(stdout).toMatch(/Pool clawd\n.*runs out in (29|30)m.*\n.*60% expires unused\n +left out +t/);
  expect(api.others).toEqual([]);
});

test("the pool is weighted by plan size, which the config gives for a setup token", async () => {
  const { home, usage, facts } = await pooled();
  const accounts = [home.login("a"), { ...home.tokenLogin("t"), planSize: 20 }];
  home.configure({ accounts, pool: { accounts: ["a", "t"] }, monitor: { poll: false } });
  const now = Date.now();
  facts.record("a", [reading("five_hour", 0, now, now + HOUR)]);
  facts.record("t", [reading("five_hour", 0.5, now, now + HOUR)]);
  expect((await usage()).pool?.windows[0].left).toBeCloseTo((5 + 10) / 25);
});

test("a refresh that fails exits with 1 and names the cause, and a probe never starts paid usage (rule 10)", async () => {
  const { api, home, facts } = await pooled();
  api.account("a").usageStatus = 429;
  facts.record("t", [{ kind: "overage", at: Date.now(), available: true, inUse: true }]);
  const { exitCode, stdout } = await home.cli(["usage", "--refresh", "--probe"]);
  expect(stdout).toContain("a was not refreshed: the provider gave no current figures.");
  expect(stdout).toContain("t was not refreshed: the turn would be paid for");
  expect([exitCode, api.requests]).toEqual([1, []]);
  expect((await home.cli(["usage", "nobody"])).exitCode).toBe(2);
});

test("--watch shows what another process has read", async () => {
  const { home, facts } = await pooled({ poll: false });
  const child = home.cli(["usage", "--watch", "--json"]);
  onTestFinished(() => void child.kill());
  const seen: unknown[] = [];
  for await (const line of createInterface(child.stdout!)) {
    seen.push(JSON.parse(line).accounts[0].windows[0]?.used);
    if (seen.at(-1)) break;
    facts.record("a", [reading("five_hour", 0.5, Date.now(), Date.now() + HOUR)]);
  }
  expect([seen[0], seen.at(-1)]).toEqual([undefined, 0.5]);
});
