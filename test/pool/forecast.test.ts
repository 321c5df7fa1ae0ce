import { expect, test } from "vitest";
import { readOutlook } from "../../src/monitor/outlook.ts";
import type { Fact } from "../../src/pool/evidence.ts";
import { HOUR, MINUTE, monitorIn, reading } from "../monitor/world.ts";
import { scratchHome } from "../support/scratch.ts";

const NOW = Date.UTC(2027, 0, 4, 12);
const at = (hours: number) => NOW + hours * HOUR;
const short = (used: number, readAt: number, resetsAt: number) => reading("five_hour", used, at(readAt), at(resetsAt));
const weekly = (used: number, readAt: number, resetsAt: number) => reading("seven_day", used, at(readAt), at(resetsAt));
const plan = (seat: string, multiple: number): Fact => ({ kind: "identity", at: 0, seat, tier: `max_${multiple}x` });

function world(facts: Record<string, Fact[]>) {
  const ids = Object.keys(facts);
  const block = { accounts: ids.map((id) => ({ id, configDir: id })), pool: { accounts: ids } };
  const { store, config } = monitorIn(scratchHome(), block);
  for (const id of ids) store.facts.record(id, facts[id]);
  return { store, ...readOutlook(store, config, NOW) };
}

const windowOf = (...facts: Fact[]) => world({ a: facts }).accounts[0].windows[0];

test("with one reading, the rate is the mean since the window opened", () => {
  expect(windowOf(short(0.5, 0, 3))).toMatchObject({ perHour: expect.closeTo(0.25), runsOutAt: at(2) });
});

test("with a history, the rate is that of the last hour", () => {
  const window = windowOf(short(0.1, -2, 2), short(0.1, -1, 2), short(0.7, 0, 2));
  expect(window).toMatchObject({ perHour: expect.closeTo(0.6), runsOutAt: at(0.5) });
});

test("the window before a reset is no part of the rate", () => {
  expect(windowOf(short(0.9, -0.9, -0.75), short(0.1, 0, 4.5)).perHour).toBeCloseTo(0.2);
});

test("an account that has gone quiet does not run out", () => {
  expect(windowOf(short(0.9, -2, 2))).toMatchObject({ perHour: 0, runsOutAt: undefined });
});

test("a window that has only just opened gives no rate", () => {
  expect(windowOf(short(0.05, 0, 4.95)).perHour).toBeUndefined();
});

test("weekly quota that the rate will not reach is on course to expire", () => {
  const window = windowOf(weekly(0.3, -24, 48), weekly(0.4, 0, 48));
  expect(window).toMatchObject({ unused: expect.closeTo(0.4), runsOutAt: undefined });
});

test("the pool lasts when an idle sibling can take over", () => {
  const { accounts, pool } = world({ a: [short(0.75, 0, 2)], b: [reading("five_hour", 0, NOW)] });
  expect(accounts[0].runsOutAt).toBe(at(1));
  expect(pool?.runsOutAt).toBeUndefined();
});

test("the pool runs out when all that is left is less than the demand, by plan size", () => {
  const { pool } = world({ a: [plan("a", 20), short(0.8, 0, 3)], b: [plan("b", 5), reading("five_hour", 0, NOW)] });
  // 4 + 5 units are left, and 8 go each hour.
  expect(pool?.runsOutAt).toBe(at(9 / 8));
});

test("an account whose week is spent lends the pool no 5-hour quota", () => {
  const { pool } = world({ a: [short(0.8, 0, 3)], b: [reading("five_hour", 0, NOW), weekly(1, -30, 50)] });
  expect(pool?.runsOutAt).toBe(at(0.5));
});

test("the pool's unused weekly quota counts a seat once, and leaves out what was never read", () => {
  const { pool } = world({ a: [plan("x", 5), weekly(0.2, 0, 84)], twin: [plan("x", 5)], unread: [] });
  expect(pool).toMatchObject({ unread: ["unread"], windows: [{}, { left: 0.8, unused: expect.closeTo(0.6) }] });
});

test("the history keeps one sample in 5 minutes, for 8 days", () => {
  const times = Array.from({ length: 10 * 24 * 24 }, (_, index) => NOW - index * 2.5 * MINUTE).reverse();
  const { store } = world({ a: times.map((time) => reading("five_hour", 0.5, time)) });
  const samples = store.samples.of("a", { window: "five_hour" }, 0);
  expect(samples).toHaveLength(8 * 24 * 12 + 1);
  expect(samples.at(-1)?.at).toBe(NOW);
});
