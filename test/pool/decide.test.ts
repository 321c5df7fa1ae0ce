// The choice as the gateway, the terminal and `explain` make it: from the store.
import { expect, onTestFinished, test } from "vitest";
import { STRATEGY_NAMES } from "../../schemas/config/pool.ts";
import type { Serve } from "../../src/pool/choose.ts";
import { decide, keepWarm, takeSeat } from "../../src/pool/decide.ts";
import { WEEKLY } from "../../src/pool/evidence.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { scratchHome } from "../support/scratch.ts";
import { DAY, FABLE, HOUR, MINUTE, NOW, OPUS, reading, refusal, used } from "./world.ts";

function poolOf(strategy: (typeof STRATEGY_NAMES)[number]) {
  const home = scratchHome();
  const store = home.store();
  onTestFinished(() => store.database.close());
  const members = ["a", "b"].map((id) => ({ id, enabled: true }));
  const policy = policyOf({ strategy });
  const run = (conversation: string, now: number, { model = OPUS, lasts = 0 } = {}) => {
    const turn = { model, origin: "gateway" as const, conversation };
    const choice = decide(store, members, policy, turn, now) as Serve;
    takeSeat(store, turn, choice, now);
    keepWarm(store, turn, choice, now + lasts);
    return choice.account;
  };
  return { home, store, run };
}

test("rule 5: a conversation has a seat for each model", () => {
  const { store, run } = poolOf("adaptive");
  run("talk", NOW);
  store.facts.record("a", [refusal({ scope: "fable" })]);
  expect([FABLE, OPUS, FABLE].map((model) => run("talk", NOW, { model }))).toEqual(["b", "a", "b"]);
  expect(store.moves.count()).toBe(0);
});

test.each(STRATEGY_NAMES.filter((name) => name !== "manual"))(
  "rule 11: with %s, one limit is five moves for five conversations",
  (strategy) => {
    const { store, run } = poolOf(strategy);
    const round = (now: number) => ["1", "2", "3", "4", "5"].map((conversation) => run(conversation, now)).join("");
    store.facts.record("b", [refusal({ resetsAt: NOW + 1 })]);
    expect(round(NOW)).toBe("aaaaa");
    store.facts.record("a", [refusal()]);
    expect([1, 20, 60].map((minutes) => round(NOW + minutes * MINUTE))).toEqual(["bbbbb", "bbbbb", "bbbbb"]);
    expect(store.moves.count()).toBe(5);
  },
);

test("a turn that lasts for hours leaves its conversation warm", () => {
  const { store, run } = poolOf("adaptive");
  expect(run("talk", NOW, { lasts: 3 * HOUR })).toBe("a");
  store.facts.record("a", used(0, 95));
  expect([run("talk", NOW + 3.5 * HOUR), run("talk", NOW + 5 * HOUR)]).toEqual(["a", "b"]);
});

test("adaptive learns the week's rhythm from the turns that were run", () => {
  const afterTuesdayTurns = (count: number) => {
    const { store, run } = poolOf("adaptive");
    for (let turn = 0; turn < count; turn += 1) run("past", NOW - 6 * DAY);
    store.facts.record("a", [reading(WEEKLY, 70, { resetsAt: NOW + 20 * HOUR })]);
    store.facts.record("b", [reading(WEEKLY, 35, { resetsAt: NOW + 30 * HOUR })]);
    return run("new", NOW);
  };
  expect([0, 400].map(afterTuesdayTurns)).toEqual(["b", "a"]);
});

test("parallel conversations spread out, before any reading has come in", () => {
  const { run } = poolOf("adaptive");
  expect(["1", "2", "3", "4", "1"].map((conversation) => run(conversation, NOW)).join("")).toBe("ababa");
});

test("explain gives adaptive's reason in one sentence, and counts a reserve", async () => {
  const { home, store } = poolOf("adaptive");
  const accounts = [home.login("a"), home.login("b"), { ...home.login("c"), reserve: 0.5 }];
  home.configure({ accounts, pool: { accounts: ["a", "b", "c"], strategy: "adaptive" } });
  const at = Date.now();
  const record = (id: string, percent: number, days: number) =>
    store.facts.record(id, [reading(WEEKLY, percent, { at, resetsAt: at + days * DAY })]);
  record("a", 20, 6);
  record("b", 60, 1);
  record("c", 50, 1);
  const text = String((await home.cli(["explain"])).stdout).replace(/\s+/g, " ");
  expect(text).toContain(
    "The next turn goes to b because it has more weekly quota to spare than a, with 40% to use in ",
  );
  expect(text).toContain("c is keeping the last 50% of its weekly window in reserve");
});
