import { expect, test } from "vitest";
import { parseArguments, startsSession, withDefaults, wordsOf } from "../../src/claude/arguments.ts";
import type { Transcript } from "../../src/claude/transcripts.ts";
import { reopeningArguments } from "../../src/terminal/reopen.ts";
import { retryDelay, runawayGuard } from "../../src/terminal/run.ts";

const parse = (line: string) => parseArguments(line.split(" "));

test.for([
  ["--remote-control desk --add-dir x y -- hello", "--remote-control desk --add-dir x y"],
  ["--rc -c --verbose hello", "--rc --verbose"],
  ["--resume=old --fork-session --session-id new -w tree -n title --chrome", "--chrome"],
  ["--newer-flag value --model=haiku", "--newer-flag value"],
])("rules 13 and 14: after a move, `%s` keeps `%s`", ([typed, kept]) => {
  const reached = { transcript: { sessionId: "id" } as Transcript, model: "opus", permissionMode: "plan" };
  expect(wordsOf(reopeningArguments(parse(typed), reached)).join(" ")).toBe(
    `${kept} --model opus --resume id --permission-mode plan`,
  );
});

test("rule 15: a bypass that the user has left stays on offer, but is not forced again", () => {
  const reached = { transcript: undefined, model: undefined, permissionMode: "default" };
  expect(wordsOf(reopeningArguments(parse("--dangerously-skip-permissions"), reached)).join(" ")).toBe(
    "--allow-dangerously-skip-permissions --permission-mode default",
  );
});

test.for([
  ["--model opus", "--model sonnet", "--model opus"],
  ["--add-dir b", "--add-dir a", "--add-dir a --add-dir b"],
  ["--permission-mode plan", "--dangerously-skip-permissions", "--permission-mode plan"],
  ["hello", "--add-dir a", "--add-dir a -- hello"],
])("`%s` with the defaults `%s` is `%s`", ([typed, defaults, line]) => {
  expect(wordsOf(withDefaults(parse(typed), parse(defaults))).join(" ")).toBe(line);
});

test.for([
  ["mcp list", false],
  ["-v", false],
  ["--model mcp", true],
  ["-pc hello", true],
] as const)("whether `claude %s` starts a session is %s", ([line, starts]) => {
  expect(startsSession(parse(line))).toBe(starts);
});

test("the runaway guard lets go after 10 minutes, also when the clock is set back", () => {
  let now = 86_400_000;
  const maySwap = runawayGuard(() => now);
  for (const jump of [0, 600_000, -3_600_000]) {
    now += jump;
    expect(Array.from({ length: 21 }, maySwap).lastIndexOf(true)).toBe(19);
  }
});

test("retries back off to two minutes, and a request that is itself at fault gets none", () => {
  const picker: any = { settings: { mode: "auto", retries: 5, retryDelayMs: 10_000 } };
  expect([0, 1, 4, 5].map((tried) => retryDelay(picker, "overloaded", tried))).toEqual([
    10_000,
    20_000,
    120_000,
    undefined,
  ]);
  expect(retryDelay(picker, "invalid_request", 0)).toBeUndefined();
});
