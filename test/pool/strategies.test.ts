import { describe, expect, test } from "vitest";
import type { StrategyName } from "../../schemas/config/pool.ts";
import { dayOf, hourOf, NO_DEMAND, rhythmOf } from "../../src/pool/demand.ts";
import { FIVE_HOUR, WEEKLY } from "../../src/pool/evidence.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { generate } from "../../src/pool/simulate/generate.ts";
import { replay } from "../../src/pool/simulate/replay.ts";
import {
  choiceOf,
  chosen,
  DAY,
  FABLE,
  HOUR,
  identity,
  type Known,
  MINUTE,
  NOW,
  reading,
  type Setting,
  seatOn,
  used,
} from "./world.ts";

const weekly = (percent: number, wait: number) => reading(WEEKLY, percent, { resetsAt: NOW + wait });
const short = (percent: number, wait: number) => reading(FIVE_HOUR, percent, { resetsAt: NOW + wait });

describe("the plain strategies", () => {
  const known = {
    a: used(50, 50),
    b: [short(70, HOUR), weekly(60, DAY)],
    c: used(30, 30),
    d: used(20, 80),
    e: used(60, 10),
    f: used(95, 90),
  };

  test.each([
    ["ordered", "a", "a"],
    ["reset-aware", "b", "b"],
    ["headroom", "c", "f"],
    ["drain", "d", "f"],
    ["balanced", "e", "f"],
    ["manual", "a", "f"],
  ] as const)(
    "%s places a new conversation on %s, and one from a nearly full account on %s",
    (strategy, fresh, old) => {
      expect(chosen(known, { pool: { strategy } })).toBe(fresh);
      expect(chosen(known, { pool: { strategy }, seat: seatOn("f") })).toBe(old);
    },
  );
});

describe("adaptive", () => {
  const ask = (known: Known, { pool, ...setting }: Setting = {}) => {
    const choice = choiceOf(known, { ...setting, pool: { strategy: "adaptive", ...pool } });
    return choice.kind === "serve" ? `${choice.account}: ${choice.because}` : "none";
  };
  const busy = (counts: Record<string, number>) => ({ ...NO_DEMAND, busy: new Map(Object.entries(counts)) });

  test("keeps a warm conversation to the end of a window, unless the user sets a threshold", () => {
    const known = { a: used(99, 99), b: [] };
    expect(ask(known, { seat: seatOn("a") })).toBe("a: the conversation's prompt cache is warm there");
    expect(ask(known, { seat: seatOn("a", { lastAt: NOW - HOUR }) })).toMatch(/^b:/);
    expect(ask(known, { seat: seatOn("a"), pool: { utilizationThreshold: 0.9 } })).toBe(
      "b: no other account is under the threshold",
    );
  });

  test.each<[string, Known, Setting?]>([
    ["a: no account is better placed, and it comes first in the list", { a: [], b: [] }],
    ["b: no other account has quota to offer", { a: used(100, 0), b: [] }],
    [
      "b: it has more weekly quota to spare than a, with 40% to use in 1d",
      { a: [weekly(20, 6 * DAY)], b: [weekly(60, DAY)] },
    ],
    ["b: it has more room before its next limit than a", { a: used(80, 10), b: used(20, 10) }],
    ["b: its plan is larger than a's", { a: [identity("a", "max_5x")], b: [identity("b", "max_20x")] }],
    ["b: its plan is larger than a's", { a: [], b: [] }, { members: { a: { planSize: 1 }, b: { planSize: 5 } } }],
    [
      "b: it is less busy with other conversations than a",
      { a: used(9, 9), b: used(9, 9) },
      { demand: busy({ a: 1 }) },
    ],
    ["b: what is left of its 5-hour window expires sooner than a's", { a: [short(9, 4 * HOUR)], b: [short(9, HOUR)] }],
    [
      "b: its 5-hour window is open, and keeping a's for later spreads out the resets",
      { a: [weekly(50, 7 * DAY)], b: [weekly(50, 7 * DAY), short(2, 5 * HOUR - MINUTE)] },
    ],
    ["b: opening its 5-hour window now will bring the pool a reset in good time", { a: [short(10, 3 * HOUR)], b: [] }],
  ])("%s", (answer, known, setting) => {
    expect(ask(known, setting)).toBe(answer);
  });

  test("counts a model's own cap only for that model", () => {
    const known = { a: [...used(9, 10), reading(WEEKLY, 90, { scope: "fable" })], b: used(9, 30) };
    expect([ask(known), ask(known, { model: FABLE })].map(([id]) => id)).toEqual(["a", "b"]);
  });

  test("does not count a reserve as the gateway's to spend", () => {
    const [known, members] = [{ a: used(9, 10), b: used(9, 30) }, { a: { reserve: 0.5 } }];
    expect([ask(known, { members }), ask(known, { members, origin: "terminal" })].map(([id]) => id)).toEqual([
      "b",
      "a",
    ]);
  });

  test("rule 18: takes a seat in two folders to be as busy as both", () => {
    const seat = (name: string) => [identity(name), ...used(9, 9)];
    expect(ask({ a: seat("ann"), b: seat("ann"), c: seat("bo") }, { demand: busy({ b: 1 }) })).toMatch(/^c:/);
  });

  test("spends first the quota that has the least usual work left before its reset", () => {
    // All past work fell on Tuesdays, so a's quota, which resets early on Tuesday, will find no other use.
    const tuesdays = [1, 2, 3].map((weeks) => [hourOf(NOW + DAY - weeks * 7 * DAY), 5000] as const);
    const demand = { ...NO_DEMAND, rhythm: rhythmOf(new Map(tuesdays), dayOf(NOW)) };
    const known = { a: [weekly(70, 20 * HOUR)], b: [weekly(30, 30 * HOUR)] };
    expect([ask(known), ask(known, { demand })].map(([id]) => id)).toEqual(["b", "a"]);
  });

  test.each([0, 300])("refuses the least, and seldom moves, with readings %i seconds old", (readingAge) => {
    const workloads = (["office", "always"] as const).flatMap((hours, seed) =>
      [
        [4000, 4000, 4000],
        [8000, 2000],
      ].map((capacities) => generate({ capacities, load: 0.9, hours, days: "even", weeks: 4, seed })),
    );
    const total = (strategy: StrategyName) =>
      workloads
        .map((workload): { refused: number; moves: number } =>
          replay(workload, policyOf({ strategy, minDwellMs: 0 }), { readingAge }),
        )
        .reduce((a, b) => ({ refused: a.refused + b.refused, moves: a.moves + b.moves }));
    const { refused, moves } = total("adaptive");
    expect(refused / total("headroom").refused).toBeLessThan(0.75);
    expect(refused / total("reset-aware").refused).toBeLessThan(0.6);
    expect(moves / total("ordered").moves).toBeLessThan(1 / 3);
  });
});
