import * as fc from "fast-check";
import { expect, test } from "vitest";
import { STRATEGY_NAMES } from "../../schemas/config/pool.ts";
import { type Fact, FIVE_HOUR, OVERAGE, WEEKLY } from "../../src/pool/evidence.ts";
import { canServe } from "../../src/pool/standing.ts";
import { choiceOf, chosen, DAY, FABLE, HOUR, type Known, MINUTE, NOW, OPUS, type Setting, seatOn } from "./world.ts";

const RUNS = { seed: 4, numRuns: 1000 };
const IDS = ["a", "b", "c", "d"];
const YEAR = 365 * DAY;

const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const kind = <const K extends string>(name: K) => fc.constant(name);
// Few distinct values, so that ties and boundaries are common.
const at = fc.constantFrom(0, 1, MINUTE, 20 * MINUTE, 2 * HOUR, DAY).map((age) => NOW - age);
const resetsAt = maybe(fc.constantFrom(-HOUR, 0, MINUTE, 10 * MINUTE, 4 * HOUR, 6 * DAY).map((wait) => NOW + wait));
const scope = maybe(fc.constantFrom("opus", "opus-5", "fable"));
const window = fc.constantFrom(FIVE_HOUR, WEEKLY, FIVE_HOUR, WEEKLY, OVERAGE, "thirty_day");
const share = fc.constantFrom(0, 0.3, 0.79, 0.84, 0.86, 0.96, 0.999, 1, 1.2);

const reading = fc.record({ kind: kind("reading"), at, window, scope, used: maybe(share), resetsAt });
const refusal = fc.record({ kind: kind("refusal"), at, window, scope, resetsAt });
const success = fc.record({ kind: kind("success"), at, model: fc.constantFrom("opus-5", "fable-5") });
const overage = fc.record({ kind: kind("overage"), at, available: fc.boolean(), inUse: fc.boolean(), resetsAt });
const failure = fc.record({ kind: kind("login-failure"), at, cause: kind("rejected"), detail: kind("expired") });
const who = fc.record({ kind: fc.constantFrom("identity", "identity", "pin"), at, seat: fc.constantFrom("x", "y") });

const poolOf = (...kinds: fc.Arbitrary<object>[]) =>
  fc
    .array(fc.array(fc.oneof(...kinds), { maxLength: 6 }), { minLength: 1, maxLength: IDS.length })
    .map((lists) => Object.fromEntries(lists.map((facts, index) => [IDS[index], facts])) as Known);
const anyPool = poolOf(reading, reading, reading, refusal, success, overage, failure, who);

const member = fc.record({
  enabled: fc.constantFrom(true, true, true, false),
  reserve: maybe(fc.constantFrom(0.1, 0.5)),
  planSize: maybe(fc.constantFrom(1, 5, 20)),
});
const settingWith = (strategies: readonly (typeof STRATEGY_NAMES)[number][]): fc.Arbitrary<Setting> =>
  fc.record({
    pool: fc.record({
      strategy: fc.constantFrom(...strategies),
      utilizationThreshold: maybe(fc.constantFrom(0, 0.5, 0.85, 1)),
      paidOverage: fc.constantFrom("never", "last-resort"),
      rotateOnOverage: fc.boolean(),
      minDwellMs: maybe(fc.constant(0)),
    }),
    members: fc.record(Object.fromEntries(IDS.map((id) => [id, member]))),
    model: fc.constantFrom(OPUS, FABLE),
    origin: fc.constantFrom("gateway", "terminal"),
    seat: maybe(fc.record({ account: fc.constantFrom(...IDS), since: at, lastAt: at })),
    skip: fc.subarray(IDS, { maxLength: 1 }).map((ids) => ids.map((account) => ({ account, detail: "it failed" }))),
  });
const anySetting = settingWith(STRATEGY_NAMES);
const automatic = settingWith(STRATEGY_NAMES.filter((name) => name !== "manual"));

/** The rules for readings and refusals, stated apart from the code under test. */
function isEligible(id: string, known: Known, { members, skip, model = "", origin }: Setting): boolean {
  const { enabled, reserve = 0 } = members?.[id] ?? {};
  const blocks = (fact: Fact) => {
    if ((fact.kind !== "reading" && fact.kind !== "refusal") || !model.includes(fact.scope ?? "")) return false;
    if ((fact.resetsAt ?? fact.at + (fact.kind === "refusal" ? HOUR : 6 * HOUR)) <= NOW) return false;
    if (fact.kind === "refusal") return true;
    return fact.window !== OVERAGE && (fact.used ?? 0) >= 1 - (origin === "gateway" ? reserve : 0);
  };
  return enabled === true && !skip?.some(({ account }) => account === id) && !known[id].some(blocks);
}

const slot = (fact: Fact) => JSON.stringify(fact, ["kind", "window", "scope"]);
const oneFactASlot = poolOf(reading, reading, refusal).map(
  (known): Known =>
    Object.fromEntries(
      Object.entries(known).map(([id, facts]) => [id, [...new Map(facts.map((fact) => [slot(fact), fact])).values()]]),
    ),
);

test("plan quota is used exactly when an account is eligible, and only on such an account", async () => {
  await fc.assert(
    fc.property(oneFactASlot, automatic, (known, setting) => {
      const eligible = Object.keys(known).filter((id) => isEligible(id, known, setting));
      const choice = choiceOf(known, setting);
      const server = choice.kind === "serve" && choice.basis === "plan" ? choice.account : undefined;
      expect(eligible.length > 0 ? eligible : [undefined]).toContain(server);
    }),
    RUNS,
  );
});

test("whatever is known, an account that is out is chosen only as a re-test or as allowed paid usage", async () => {
  await fc.assert(
    fc.property(anyPool, anySetting, (known, setting) => {
      const choice = choiceOf(known, setting);
      const standing = choice.standings.find(({ member }) => choice.kind === "serve" && member.id === choice.account);
      const mayPay = setting.pool?.paidOverage === "last-resort";
      const allowed = choice.standings.some(canServe) ? ["ready", "near"] : [undefined, "limited", mayPay && "paid"];
      expect(allowed).toContain(standing?.status.kind);
      if (choice.kind === "serve") expect(choice.basis === "retest").toBe(standing?.status.kind === "limited");
    }),
    RUNS,
  );
});

test("a conversation that has just been placed stays there while nothing changes", async () => {
  await fc.assert(
    fc.property(anyPool, anySetting, (known, setting) => {
      const account = chosen(known, setting);
      const since = setting.seat?.account === account ? setting.seat.since : NOW;
      const seat = account === "none" ? setting.seat : seatOn(account, { since, lastAt: NOW });
      expect(chosen(known, { ...setting, seat })).toBe(account);
    }),
    RUNS,
  );
});

test("a reading that wobbles by two points around any level moves a conversation once at most", async () => {
  const level = fc.integer({ min: 0, max: 95 });
  const wobbles = fc.array(fc.nat(2), { minLength: 12, maxLength: 12 });
  const near = fc.oneof(level, fc.constantFrom(79, 84));
  await fc.assert(
    fc.property(near, near, wobbles, fc.constantFrom(...STRATEGY_NAMES), (a, b, steps, strategy) => {
      const path = ["a"];
      for (const [step, noise] of steps.entries()) {
        const now = NOW + step * 15 * MINUTE;
        const read = (percent: number): Fact[] => [
          { kind: "reading", at: now, window: FIVE_HOUR, used: percent / 100 },
        ];
        const seat = seatOn(path.at(-1)!, { lastAt: now - 15 * MINUTE });
        const pool = { strategy, minDwellMs: 0, utilizationThreshold: 0.85 };
        const account = chosen({ a: read(a + noise), b: read(b) }, { pool, seat, now });
        if (account !== seat.account) path.push(account);
      }
      expect(path.length).toBeLessThanOrEqual(2);
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test("the order in which evidence arrives, and its arriving twice, change no verdict", async () => {
  const withShuffled = anyPool.chain((known) => {
    const shuffled = Object.entries(known).map(([id, facts]) => [
      id,
      fc.shuffledSubarray([...facts, ...facts], { minLength: 2 * facts.length }),
    ]);
    return fc.tuple(fc.constant(known), fc.record(Object.fromEntries(shuffled)) as fc.Arbitrary<Known>);
  });
  await fc.assert(
    fc.property(withShuffled, anySetting, ([known, shuffled], setting) => {
      expect(choiceOf(shuffled, setting)).toEqual(choiceOf(known, setting));
    }),
    RUNS,
  );
});

test("rule 19: an exhausted pool has plan quota at the time that it names, and not before", async () => {
  await fc.assert(
    fc.property(poolOf(reading, refusal, refusal, overage), anySetting, (known, drawn) => {
      const setting = { ...drawn, skip: [] };
      const choice = choiceOf(known, setting);
      if (choice.kind === "serve" || !choice.returns) return;
      const { at: time } = choice.returns;
      const hasQuota = (now: number) => choiceOf(known, { ...setting, now }).standings.some(canServe);
      expect([hasQuota(time - 1), hasQuota(time)]).toEqual([false, true]);
    }),
    { ...RUNS, numRuns: 3000 },
  );
});

test("a clock that jumps either way wedges nothing", async () => {
  const jump = fc.constantFrom(-YEAR, -2 * DAY, 8 * DAY, YEAR);
  // Reset times come from the provider, so only the times at which things were seen are wrong.
  const misdated = (known: Known, by: number): Known =>
    Object.fromEntries(
      Object.entries(known).map(([id, facts]) => [id, facts.map((fact) => ({ ...fact, at: fact.at + by }))]),
    );
  await fc.assert(
    fc.property(poolOf(reading, refusal, success, overage, failure), automatic, jump, (known, drawn, by) => {
      const setting = { ...drawn, members: {}, skip: [] };
      const wrong = misdated(known, by);
      for (const { status } of choiceOf(wrong, setting).standings) {
        if ("until" in status) expect(status.until).toBeLessThanOrEqual(NOW + 6 * DAY);
        if (status.kind === "limited") expect(status.retestAt ?? 0).toBeLessThanOrEqual(NOW + 15 * MINUTE);
      }
      expect(choiceOf(wrong, { ...setting, now: NOW + 6.5 * DAY })).toMatchObject({ basis: "plan" });
    }),
    RUNS,
  );
  const seat = seatOn("b", { since: NOW + YEAR, lastAt: NOW + YEAR });
  expect(chosen({ a: [], b: [] }, { seat })).toBe("a");
});
