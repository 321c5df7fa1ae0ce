// Every expected figure here was worked out by hand from the simulator's rules.
import { describe, expect, test } from "vitest";
import type { PoolConfig } from "../../../schemas/config/pool.ts";
import { policyOf } from "../../../src/pool/policy.ts";
import { type ReplayOptions, replay } from "../../../src/pool/simulate/replay.ts";
import { FIVE_HOURS, HOUR, WEEK } from "../../../src/pool/simulate/seconds.ts";

const account = (id: string, fiveHour: number, weekly = 1000, weeklyResetAt = WEEK) => ({
  id,
  fiveHour,
  weekly,
  weeklyResetAt,
});

/** One conversation whose turns cost 1 warm and 10 cold. `path` has the account of each turn, or a dash. */
function play(accounts: ReturnType<typeof account>[], times: number[], pool?: PoolConfig, options?: ReplayOptions) {
  const turns = times.map((at) => ({ at, session: "s", warmCost: 1, coldCost: 10 }));
  let path = "";
  const onTurn = (_: unknown, id = "-") => {
    path += id;
  };
  return { ...replay({ accounts, turns }, policyOf(pool), { ...options, onTurn }), path };
}

describe("a turn", () => {
  test("is served while the window is under capacity as it starts, even if it overruns", () => {
    expect(play([account("a", 11)], [0, 1, 2])).toMatchObject({ path: "aa-", refused: 1, spent: 11 });
    expect(play([account("a", 0.5)], [0, 1])).toMatchObject({ path: "a-", spent: 10 });
  });

  test("is warm for less than an hour after the last one", () => {
    expect(play([account("a", 100)], [0, 3599.9]).spent).toBe(11);
    expect(play([account("a", 100)], [0, 3600]).spent).toBe(20);
  });

  test("that is refused keeps no cache warm", () => {
    const outcome = play([account("a", 10)], [0, FIVE_HOURS - 1, FIVE_HOURS]);
    expect(outcome).toMatchObject({ path: "a-a", spent: 20, moves: 0 });
  });

  test("is a move only if staying would have been warm", () => {
    const accounts = [account("a", 10), account("b", 100)];
    expect(play(accounts, [0, 60])).toMatchObject({ path: "ab", moves: 1, spent: 20, spentOnMoves: 9 });
    expect(play(accounts, [0, HOUR])).toMatchObject({ path: "ab", moves: 0, spent: 20, spentOnMoves: 0 });
  });

  test("that returns to an account within the hour is cold again", () => {
    const outcome = play([account("a", 100, 10, 700), account("b", 100)], [0, 60, 700]);
    expect(outcome).toMatchObject({ path: "aba", moves: 2, spent: 30 });
  });
});

describe("windows", () => {
  test("a 5-hour window opens with the first turn after the last one closed", () => {
    const times = [100, FIVE_HOURS + 99, 8 * HOUR, 13 * HOUR - 1, 13 * HOUR];
    expect(play([account("a", 10)], times).path).toBe("a-a-a");
  });

  test("a weekly window resets every week from its first reset, through idle weeks too", () => {
    const times = [0, 499, 500, WEEK + 499, 3 * WEEK + 499, 3 * WEEK + 500];
    const outcome = play([account("a", 100, 1, 500)], times);
    expect(outcome).toMatchObject({ path: "a-a-aa", refusedForTheWeek: 2, weeklyExpired: 1 });
  });

  test("a weekly reset leaves the 5-hour window as it is", () => {
    expect(play([account("a", 10, 10, 500)], [0, 500])).toMatchObject({ path: "a-", refusedForTheWeek: 0 });
  });

  test("warm-up opens a window at the start and a minute after each reset", () => {
    const times = [9 * HOUR, 10 * HOUR + 59, 10 * HOUR + 120];
    expect(play([account("a", 10)], times).path).toBe("a--");
    expect(play([account("a", 10)], times, {}, { warmUp: true }).path).toBe("a-a");
  });

  test("warm-up does not put the accounts in step", () => {
    const times = [4 * HOUR, 4 * HOUR, 5 * HOUR, 7.5 * HOUR - 1, 7.5 * HOUR];
    expect(play([account("a", 10), account("b", 10)], times, {}, { warmUp: true }).path).toBe("aba-b");
  });
});

describe("old readings", () => {
  const accounts = [account("a", 11.5), account("b", 100)];

  test("delay a handover at the threshold", () => {
    expect(play(accounts, [0, 1, 300]).path).toBe("abb");
    expect(play(accounts, [0, 1, 300], {}, { readingAge: 300 }).path).toBe("aab");
  });

  test("cost no turn: one that meets a limit goes on to a sibling", () => {
    expect(play(accounts, [0, 1, 2, 3, 4], {}, { readingAge: 300 })).toMatchObject({ path: "aaabb", refused: 0 });
  });
});

test("the manual strategy never leaves the first account", () => {
  expect(play([account("a", 10), account("b", 100)], [0, 1], { strategy: "manual" }).path).toBe("a-");
});
