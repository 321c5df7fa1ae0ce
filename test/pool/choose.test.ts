import { describe, expect, test } from "vitest";
import { STRATEGY_NAMES } from "../../schemas/config/pool.ts";
import { describeChoice } from "../../src/pool/describe.ts";
import { type Fact, FIVE_HOUR, OVERAGE, oneOfEachSeat, WEEKLY } from "../../src/pool/evidence.ts";
import { isPinned } from "../../src/pool/policy.ts";
import {
  choiceOf,
  chosen,
  DAY,
  FABLE,
  HOUR,
  identity,
  MINUTE,
  NOW,
  OPUS,
  overage,
  reading,
  refusal,
  SONNET,
  seatOn,
  situationOf,
  success,
  used,
} from "./world.ts";

const AUTOMATIC = STRATEGY_NAMES.filter((name) => name !== "manual");

describe("rule 5: a limit binds only its scope", () => {
  test.each([
    ["a family's reading", reading(WEEKLY, 100, { scope: "fable" }), [FABLE, "claude-fable-5-1", "fable"], [OPUS]],
    ["a family's refusal", refusal({ scope: "fable" }), [FABLE, `${FABLE}[1m]`], [OPUS, SONNET]],
    ["one model's refusal", refusal({ scope: "opus-5" }), [OPUS, `${OPUS}-20260101`], ["claude-opus-4-8", FABLE]],
    ["the account's refusal", refusal(), [OPUS, FABLE, SONNET], []],
  ])("%s", (_, fact, moved, kept) => {
    for (const model of moved) expect(chosen({ a: [fact], b: [] }, { model }), model).toBe("b");
    for (const model of kept) expect(chosen({ a: [fact], b: [] }, { model }), model).toBe("a");
  });

  test("another family's success does not clear it", () => {
    const a = [refusal({ scope: "fable" }), success(NOW + 1)];
    expect(chosen({ a, b: [] }, { model: FABLE })).toBe("b");
  });
});

describe("rule 6: a fresh refusal beats an older reading", () => {
  test("a poll begun before it and landing after it does not clear it", () => {
    expect(chosen({ a: [refusal(), ...used(10, 10)], b: [] })).toBe("b");
  });

  test("nor does a turn that was in flight", () => {
    expect(chosen({ a: [refusal(), success(NOW - 1)], b: [] })).toBe("b");
  });
});

describe("rule 7: evidence expires", () => {
  test("a newer success clears a refusal", () => {
    expect(chosen({ a: [refusal(), success(NOW + 1)], b: [] })).toBe("a");
  });

  test.each([
    ["a reading at its reset", reading(FIVE_HOUR, 100), 2 * HOUR, {}],
    ["a refusal at its reset", refusal(), 2 * HOUR, {}],
    ["a refusal with no reset after an hour", refusal({ resetsAt: undefined }), HOUR, {}],
    ["a reading with no reset after 6 hours", reading(WEEKLY, 90, { at: NOW, resetsAt: undefined }), 6 * HOUR, {}],
    ["or after staleAfterMs", reading(WEEKLY, 90, { at: NOW, resetsAt: undefined }), 5000, { staleAfterMs: 5000 }],
  ])("%s", (_, fact, span, pool) => {
    const at = (now: number) => chosen({ a: [fact], b: [] }, { pool, now });
    expect([at(NOW + span - 1), at(NOW + span)]).toEqual(["b", "a"]);
  });

  test("an exhausted pool re-tests its most overdue refusal, after 15 minutes", () => {
    const known = { a: [refusal()], b: [refusal({ at: NOW - MINUTE })] };
    expect(chosen(known, { now: NOW + 14 * MINUTE })).toBe("none");
    expect(choiceOf(known, { now: NOW + 20 * MINUTE })).toMatchObject({ account: "b", basis: "retest" });
  });
});

test("rule 8: an old reading stays usable until its reset", () => {
  const old = { at: NOW - DAY };
  const choice = choiceOf({ a: [reading(FIVE_HOUR, 47, old), reading(WEEKLY, 7, old)], b: [] });
  expect(choice).toMatchObject({ account: "a", basis: "plan" });
  expect(choice.standings[0].readings.map((each) => each.used)).toEqual([0.47, 0.07]);
});

describe("rule 9: nothing waits or fails while an account can serve", () => {
  const known = { a: used(100, 50), b: used(93, 20) };

  test.each(AUTOMATIC)("%s runs on an account over the threshold", (strategy) => {
    expect(chosen(known, { pool: { strategy, utilizationThreshold: 0.85 }, seat: seatOn("a") })).toBe("b");
  });

  test("unless automatic moves are off", () => {
    const pool = { strategy: "manual" } as const;
    expect(choiceOf(known, { pool })).toMatchObject({ kind: "exhausted", returns: { account: "a" } });
    expect(chosen({ a: [], b: used(99, 99) }, { pool, seat: seatOn("b") })).toBe("b");
  });
});

describe("rule 10: money is opt-in", () => {
  const paying = [...used(100, 50), overage(true)];
  const pool = { paidOverage: "last-resort", degrade: { ladder: [SONNET] } } as const;

  test("an account on paid overage is not chosen, even as a re-test", () => {
    expect(chosen({ a: paying }, { now: NOW + HOUR })).toBe("none");
    expect(chosen({ a: used(100, 50) }, { now: NOW + HOUR })).toBe("none");
    expect(chosen({ a: [{ kind: "overage", at: NOW, available: true, inUse: true }] })).toBe("none");
  });

  test("last-resort comes after any plan quota and before the ladder, and says so", () => {
    expect(chosen({ a: paying, b: used(99, 99) }, { pool, seat: seatOn("a") })).toBe("b");
    const choice = choiceOf({ a: paying, b: [refusal({ scope: "opus" })] }, { pool, mayDegrade: true });
    expect(choice).toMatchObject({ account: "a", basis: "paid", model: OPUS });
    expect(describeChoice(choice, OPUS, NOW)).toContain("it uses paid overage");
  });

  test("an account named outright is not restricted", () => {
    expect(choiceOf({ a: paying }, { named: true })).toMatchObject({ account: "a", basis: "named" });
  });

  test.each(AUTOMATIC)("%s leaves an account before a turn can run on into paid usage", (strategy) => {
    expect(chosen({ a: [...used(96, 5), overage(true)], b: [] }, { pool: { strategy }, seat: seatOn("a") })).toBe("b");
  });

  test("a full overage budget causes rotation only with rotateOnOverage", () => {
    const known = { a: [reading(OVERAGE, 100)], b: [] };
    expect(chosen(known)).toBe("a");
    expect(chosen(known, { pool: { rotateOnOverage: true } })).toBe("b");
    expect(chosen({ a: known.a }, { pool: { rotateOnOverage: true } })).toBe("a");
  });
});

describe("rule 11: one limit, one move", () => {
  test("84% and 86% do not trade a conversation", () => {
    expect(chosen({ a: used(86, 0), b: [] }, { seat: seatOn("a") })).toBe("b");
    expect(chosen({ a: used(84, 0), b: [] }, { seat: seatOn("b") })).toBe("b");
    expect(chosen({ a: used(84, 0), b: [] }, { seat: seatOn("a") })).toBe("a");
  });

  test.each(AUTOMATIC)("%s stays put when every account is over the threshold", (strategy) => {
    const pool = { strategy, utilizationThreshold: 0.85 };
    expect(chosen({ a: used(86, 0), b: used(97, 0) }, { pool, seat: seatOn("b") })).toBe("b");
  });

  test.each([
    [undefined, 10 * MINUTE],
    [HOUR, HOUR],
  ])("with minDwellMs %s a conversation goes home after %i ms", (minDwellMs, span) => {
    const at = (now: number, b: Fact[] = []) =>
      chosen({ a: [], b }, { pool: { minDwellMs }, seat: seatOn("b", { since: NOW }), now });
    expect([at(NOW + span - 1), at(NOW + span)]).toEqual(["b", "a"]);
    expect(at(NOW, used(90, 0))).toBe("a");
  });
});

describe("rule 18: an identity is an account plus an organisation", () => {
  test("the same seat in two folders is one quota", () => {
    const known = { a: [identity("ann/work"), refusal()], b: [identity("ann/work")], c: [] };
    const { evidence, members } = situationOf(known);
    expect(chosen(known)).toBe("c");
    expect(oneOfEachSeat(evidence, members).map(({ id }) => id)).toEqual(["a", "c"]);
  });

  test("one person in two organisations is two", () => {
    expect(chosen({ a: [identity("ann/work"), refusal()], b: [identity("ann/home")], c: [] })).toBe("b");
  });
});

describe("rule 19: the return time shown is the one honoured", () => {
  const [soon, late] = [NOW + 5 * MINUTE, NOW + 10 * MINUTE];

  test.each([
    ["the later of two limits", [refusal({ resetsAt: soon }), reading(WEEKLY, 100, { resetsAt: late })], {}],
    ["a reserve behind a limit", [refusal({ resetsAt: soon }), reading(WEEKLY, 90, { resetsAt: late })], 0.2],
    [
      "a reserve behind paid overage",
      [reading(FIVE_HOUR, 100, { resetsAt: soon }), reading(WEEKLY, 90, { resetsAt: late }), overage(true)],
      0.2,
    ],
  ])("%s", (_, a, reserve) => {
    const at = (now: number) =>
      choiceOf({ a, b: used(100, 0) }, { now, members: { a: typeof reserve === "number" ? { reserve } : {} } });
    expect(at(NOW)).toMatchObject({ returns: { account: "a", at: late } });
    expect(describeChoice(at(NOW), OPUS, NOW)).toContain("The soonest reset is a's, in 10m");
    expect([at(late - 1).kind, at(late).kind]).toEqual(["exhausted", "serve"]);
  });
});

describe("thresholds", () => {
  test.each([
    [{}, used(84, 84), "a"],
    [{}, used(85, 0), "b"],
    [{}, used(0, 85), "b"],
    [{ utilizationThreshold: 0.5 }, used(0, 50), "b"],
    [{ utilizationThreshold: 0.5, weeklyUtilizationThreshold: 0.95 }, used(49, 94), "a"],
    [{ utilizationThreshold: 0.5, weeklyUtilizationThreshold: 0.95 }, used(50, 0), "b"],
    [{ weeklyUtilizationThreshold: 0.5 }, [reading("thirty_day", 60)], "b"],
    [{ weeklyUtilizationThreshold: 0.5 }, [reading("one_hour", 60)], "a"],
    [{}, [reading(FIVE_HOUR, 0, { used: undefined, warning: true })], "b"],
    [{}, [reading(WEEKLY, 0, { used: undefined, warning: true })], "a"],
  ])("case %#: %j", (pool, a, account) => {
    expect(chosen({ a, b: [] }, { pool, seat: seatOn("a") })).toBe(account);
  });
});

describe("the ladder", () => {
  const pool = { degrade: { ladder: [OPUS, SONNET] } };
  const out = (...scopes: string[]) => scopes.map((scope) => refusal({ scope }));

  test("is used only when no account can serve the model, and only downwards", () => {
    const ask = (model: string, a: Fact[], b: Fact[]) => choiceOf({ a, b }, { pool, model, mayDegrade: true });
    expect(ask(FABLE, out("fable"), used(99, 99))).toMatchObject({ account: "b", model: FABLE });
    expect(ask(FABLE, out("fable", "opus"), out("fable"))).toMatchObject({ account: "b", model: OPUS });
    expect(ask(FABLE, out("fable", "opus"), out("fable", "opus"))).toMatchObject({ account: "a", model: SONNET });
    expect(ask(SONNET, out("sonnet"), out("sonnet")).kind).toBe("exhausted");
  });

  test("a pinned agent or workspace never steps down", () => {
    const pinned = {
      degrade: { ladder: [SONNET], pins: [{ agentDirIncludes: "legal" }, { workspaceDirIncludes: "x" }] },
    };
    const served = (place: object) =>
      chosen({ a: out("opus") }, { pool: pinned, mayDegrade: !isPinned(pinned, place) });
    const places = [{ agentDir: "/legal/a" }, { workspaceDir: "/x" }, { workspaceDir: "/legal", agentDir: "/x" }, {}];
    expect(places.map(served)).toEqual(["none", "none", "a", "a"]);
  });
});

describe("a reserve", () => {
  const members = { a: { reserve: 0.07 } };

  test.each([
    [93, 0],
    [0, 93],
  ])("keeps %i/%i from the gateway, and not from the terminal", (fiveHour, weekly) => {
    const known = { a: used(fiveHour, weekly) };
    expect(describeChoice(choiceOf(known, { members }), OPUS, NOW)).toContain("is keeping the last 7% of its");
    expect(chosen(known, { members, named: true })).toBe("none");
    expect(chosen(known, { members, now: NOW + HOUR })).toBe("none");
    expect(chosen(known, { members, origin: "terminal" })).toBe("a");
    expect(chosen(known)).toBe("a");
  });

  test("leaves the rest to the gateway", () => {
    expect(chosen({ a: used(92, 92) }, { members })).toBe("a");
  });

  test("holds for the same seat in another folder", () => {
    expect(chosen({ a: [identity("ann"), ...used(95, 0)], b: [identity("ann")] }, { members })).toBe("none");
  });
});
