import { expect, test } from "vitest";
import { monitorJobs } from "../../src/monitor/jobs.ts";
import type { Monitor } from "../../src/monitor/monitor.ts";
import { wantsWarmUp } from "../../src/monitor/warm-up.ts";
import { type Fact, gather } from "../../src/pool/evidence.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { FAULTS } from "../support/api/index.ts";
import { scratchWorld } from "../support/scratch.ts";
import { HOUR, MINUTE, monitorIn, reading } from "./world.ts";

const NOW = Date.now();
const short = (resetsIn: number) => reading("five_hour", 0.8, NOW - HOUR, NOW + resetsIn);
const reset = short(-2 * MINUTE);
const weekly = (used: number, age = MINUTE, scope?: string) =>
  reading("seven_day", used, NOW - age, NOW + 50 * HOUR, scope);
const overage = (available: boolean, inUse = false): Fact => ({ kind: "overage", at: NOW - HOUR, available, inUse });

test.each<[string, Fact[], boolean]>([
  ["the window has just reset", [reset, weekly(0.5)], true],
  ["a poll shows that no window is open", [reading("five_hour", 0, NOW), weekly(0.5)], true],
  ["only another model's week is spent", [reset, weekly(0.5), weekly(1, MINUTE, "fable")], true],
  ["the week's reading is old, but nothing can be charged", [reset, weekly(0.5, HOUR), overage(false)], true],
  ["the window is open", [short(HOUR), weekly(0.5)], false],
  ["the provider's clock may not have reached the reset", [short(-1000), weekly(0.5)], false],
  ["nothing is known of the window", [weekly(0.5), overage(false)], false],
  ["the week is spent", [reset, weekly(0.99), overage(false)], false],
  ["the week has refused", [reset, weekly(0.5), { kind: "refusal", window: "seven_day", at: NOW }], false],
  ["the account is on paid overage", [reset, weekly(0.5), overage(true, true)], false],
  ["the week's reading is old, and overage could be charged", [reset, weekly(0.5, HOUR), overage(true)], false],
  ["the week's reading is old, and overage is unknown", [reset, weekly(0.5, HOUR)], false],
  ["the login is dead", [reset, weekly(0.5), { kind: "login-failure", at: NOW, cause: "rejected", detail: "" }], false],
])("whether to warm up when %s", (_, facts, expected) => {
  const account = { id: "a", enabled: true, folder: "/a", login: { kind: "folder" as const } };
  expect(wantsWarmUp(account, gather(facts), policyOf(undefined), NOW)).toBe(expected);
});

async function justReset(monitor: object) {
  const { api, home } = await scratchWorld();
  const block = { accounts: [home.login("a"), { ...home.login("off"), enabled: false }], monitor };
  const [one, other] = [monitorIn(home, block), monitorIn(home, block)];
  for (const id of ["a", "off"]) one.store.facts.record(id, [reset, weekly(0.5), overage(false)]);
  const lines: string[] = [];
  const log = { info: (line: string) => lines.push(line), warn: expect.fail };
  const warm = (own: Monitor) =>
    monitorJobs(() => own, log)
      .find(({ name }) => name === "warm-up")!
      .run(new AbortController().signal);
  return { api, one, other, lines, warm };
}

test("warm-up is off by default", async () => {
  const { api, one, warm } = await justReset({});
  await warm(one);
  expect(api.requests).toEqual([]);
});

test("one tiny turn through the real claude opens the window, however many processes see the reset", async () => {
  const { api, one, other, lines, warm } = await justReset({ warmUp: true });
  await Promise.all([warm(one), warm(other)]);
  await warm(other);
  expect(api.requests).toMatchObject([{ account: "a", status: 200, model: expect.stringContaining("haiku") }]);
  expect(api.requests[0].body.tools ?? []).toEqual([]);
  expect(JSON.stringify(api.requests[0].body).length).toBeLessThan(10_000);
  expect(lines).toEqual(["Opened a's next 5-hour window."]);
  expect(other.store.facts.evidence().get("a")?.readings[0].resetsAt).toBeGreaterThan(Date.now());
});

test("a warm-up that fails is tried again after an hour, and no sooner", async () => {
  const { api, one, lines, warm } = await justReset({ warmUp: true });
  api.account("a").fault = FAULTS.overloaded;
  await warm(one);
  api.reset();
  await warm({ ...one, now: () => Date.now() + 50 * MINUTE });
  expect(api.requests).toEqual([]);
  await warm({ ...one, now: () => Date.now() + 61 * MINUTE });
  expect(lines).toEqual([expect.stringContaining("a could not be warmed up"), "Opened a's next 5-hour window."]);
});
