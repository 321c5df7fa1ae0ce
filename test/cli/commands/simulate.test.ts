import { describe, expect, test } from "vitest";
import { STRATEGY_NAMES } from "../../../schemas/config/pool.ts";
import { Simulation } from "../../../schemas/output/simulate.ts";
import type { Home } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome } from "../../support/scratch.ts";
import { answerRow } from "../../support/transcript.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];

const simulate = async (home: Home, ...args: string[]) =>
  reportOf(Simulation, await home.cli(["simulate", "--json", ...args]));

describe("a workload file", () => {
  // Each account holds a cold turn and two warm ones, and is over 85% after the second.
  const accounts = ["a", "b"].map((id) => ({ id, fiveHour: 12, weekly: 108, weeklyResetAt: 86_400 }));
  const turns = [7, 6, 5, 4, 3, 2, 1, 0].map((at) => ({ at, session: "s", warmCost: 1, coldCost: 10 }));
  const json = JSON.stringify({ accounts, turns }, null, 2);

  test("is played in order of time by every strategy, with no config, and then on changed pools", async () => {
    const home = scratchHome();
    const report = await simulate(
      home,
      "--workload",
      home.write("week.json", `\uFEFF${json.replaceAll("\n", "\r\n")}`),
    );
    expect(Object.keys(report.strategies)).toEqual([...STRATEGY_NAMES]);
    expect(report.strategies).toMatchObject({
      ordered: { refused: 2, moves: 2, spent: 33 },
      adaptive: { refused: 2, moves: 1, spent: 24 },
      manual: { refused: 5, moves: 0, spent: 12 },
    });
    expect(report.best).toBe("adaptive");
    expect(report.whatIf).toMatchObject([
      { change: "one more account like a", outcome: { refused: 0, moves: 2 } },
      { change: "a on a plan 4 times the size", outcome: { refused: 0, moves: 0 } },
      { kind: "warm-up", outcome: { refused: 2, moves: 1 } },
    ]);
  });

  test("takes a threshold and an age of readings, and draws a table with its assumptions", async () => {
    const home = scratchHome();
    const file = home.write("week.json", json);
    const { strategies, assumptions } = await simulate(home, "--workload", file, "--threshold", "0.85");
    expect(assumptions[0]).toBe("Every strategy runs with pool.utilizationThreshold at 0.85, in place of its own.");
    expect(strategies.adaptive).toMatchObject({ refused: 2, moves: 2 });
    const { stdout } = await home.cli(["simulate", "--workload", file, "--reading-age", "300"]);
    expect(stdout).toMatch(/^ordered +2 +25.00% +1 /m);
    expect(stdout).toContain("- Readings are exact and 300 seconds old.");
  });

  test.each([
    [json.slice(0, -5), "is not JSON"],
    [
      json.replace('"at": 6', '"at": "6"'),
      "turns[1].at must be a number of seconds from the start, 0 to 1e10, without quotes",
    ],
    [json.replace('"weekly"', '"week"'), "accounts[0].weekly is missing"],
    [json.replace('"id": "b"', '"id": "a"'), "two accounts have the id a"],
  ])("that is wrong is refused with the cause: %#", async (text, cause) => {
    const home = scratchHome();
    const { stderr, exitCode } = await home.cli(["simulate", "--workload", home.write("week.json", text)]);
    expect(stderr).toContain(cause);
    expect(exitCode).toBe(1);
  });
});

test("a few moves are no reason to leave adaptive when it refuses no more turns", async () => {
  const { strategies, best } = await simulate(scratchHome(), "--sizes", "20,1", "--load", "0.2", "--weeks", "2");
  expect(strategies.adaptive.moves).toBeGreaterThan(strategies.ordered.moves);
  expect([strategies.adaptive.refused, best]).toEqual([0, "adaptive"]);
});

test("a built-in workload depends on its seed alone", async () => {
  const home = scratchHome();
  const play = (seed: string) =>
    simulate(home, "--builtin", "office", "--sizes", "20,5", "--weeks", "1", "--seed", seed);
  const [first, again, other] = await Promise.all([play("1"), play("1"), play("2")]);
  expect(again).toEqual(first);
  expect(other.strategies).not.toEqual(first.strategies);
  expect(first.accounts.map(({ fiveHour }) => fiveHour)).toEqual([6400, 1600]);
});

describe("the user's transcripts", () => {
  test("are played on their accounts, sized by plan and by the weekly readings", async () => {
    const home = scratchHome();
    const now = Date.now();
    home.configure({
      accounts: [home.login("a"), home.login("b", { credential: { rateLimitTier: "default_claude_max_20x" } })],
      pool: { accounts: ["a", "b"] },
    });
    // Each request is cold, and costs 2 × 1,110 for its context and 5 × 56 for its answer: 2,500.
    const rows = [40 * DAY, 8 * HOUR, 6 * HOUR, 4 * HOUR, 2 * HOUR].map((age) =>
      answerRow({ session: "s", cwd: home.work, at: now - age }, { output: 56 }),
    );
    for (const id of ["a", "b"]) home.write(`.claude-${id}/projects/work/s.jsonl`, rows.join(""));
    const store = home.store();
    const weekly = { kind: "reading", at: now, window: "seven_day", resetsAt: now + DAY } as const;
    store.facts.record("a", [{ ...weekly, used: 0.2 }]);
    store.facts.record("b", [{ ...weekly, used: 0.2 }]);
    store.database.close();

    const report = await simulate(home);
    expect(report).toMatchObject({ source: "transcripts", turns: 4, strategies: { adaptive: { spent: 10_000 } } });
    expect(report.accounts.map((account) => Math.round(account.weekly))).toEqual([10_000, 40_000]);
    const assumed = await simulate(home, "--load", "0.5");
    expect(assumed.accounts.map((account) => Math.round(account.weekly))).toEqual([4000, 16_000]);
  });

  test("that are asked for and absent are an error", async () => {
    const { stderr, exitCode } = await scratchHome().cli(["simulate", "--transcripts"]);
    expect(stderr).toContain("No transcript holds a recent request");
    expect(exitCode).toBe(1);
  });
});
