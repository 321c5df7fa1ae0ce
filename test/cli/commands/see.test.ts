import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Explanation } from "../../../schemas/output/explain.ts";
import { History, HistoryCleared } from "../../../schemas/output/history.ts";
import { Overview } from "../../../schemas/output/overview.ts";
import { AccountDetail } from "../../../schemas/output/status.ts";
import { decide, takeSeat } from "../../../src/pool/decide.ts";
import { policyOf } from "../../../src/pool/policy.ts";
import { Home } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome } from "../../support/scratch.ts";

const HOUR = 3_600_000;
const home = new Home();
const now = Date.now();
const [soon, later] = [now + 2 * HOUR + 1, now + 70 * HOUR];
const clock = (at: number) => new Date(Math.ceil(at / 60_000) * 60_000).toISOString().slice(11, 16);

beforeAll(() => {
  const accounts = [
    home.login("a", { folder: ".claude" }),
    { ...home.login("b"), label: "仕事 \x1b]0;title\x07" },
    home.tokenLogin("c"),
    home.login("client"),
  ];
  const projects = [{ name: "acme", dirs: [home.write("acme/x", "").slice(0, -2)], accounts: ["client"] }];
  const host = { agents: { defaults: { model: "fast", models: { "clawd/claude-fable-5": { alias: "fast" } } } } };
  home.configure({ accounts, projects, pool: { accounts: ["a", "b", "c"] } }, host);
  const store = home.store();
  store.facts.record("a", [{ kind: "refusal", at: now, window: "five_hour", resetsAt: soon }]);
  store.facts.record("b", [
    { kind: "reading", at: now - 150_000, window: "five_hour", used: 0.47, resetsAt: soon + HOUR },
    { kind: "reading", at: now - 150_000, window: "seven_day", scope: "fable", used: 1, resetsAt: later },
  ]);
  store.database.close();
});
afterAll(() => home.remove());

describe("list", () => {
  test("shows each account's identity, quota left, resets and status, then the pool", async () => {
    const { stdout, exitCode } = await home.cli(["list"]);
    const [, a, b, c, client] = String(stdout).split("\n");
    expect(a).toMatch(/a@example.com +max 5x +verified +░{8} +0% .* at its 5-hour limit; back in/);
    expect(b).toMatch(/████░░░░ +53% \d+h.* Fable weekly ░{8} +0% 2d .* \dm ago +ready$/);
    expect(c).toMatch(/unverified .* never +ready; next claude-fable-5 turn$/);
    expect(client).toContain("not in the pool");
    expect(stdout).toMatch(/can serve +2 of 3\n +usable +0.53 accounts' worth/);
    expect(exitCode).toBe(0);
  });

  test("fits a narrow terminal without losing a figure, and a label cannot drive the terminal", async () => {
    const stdout = String((await home.cli(["list"], { env: { COLUMNS: "44" } })).stdout);
    expect(Math.max(...stdout.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(44);
    expect(stdout).toContain("53% left");
    expect(stripVTControlCharacters(stdout)).toBe(stdout);
  });

  test("says what to do when there is nothing yet, and where a mistyped key is", async () => {
    const empty = scratchHome();
    empty.configure({ acounts: [] });
    expect(await empty.cli(["list"])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("multi-clawd setup"),
      stderr: expect.stringContaining("acounts is not a known key; did you mean accounts?"),
    });
  });
});

test("list, status and explain give one next account and one return time, never early (rule 19)", async () => {
  const runs = [["list"], ["status", "a@"], ["explain"]].map((args) => home.cli([...args, "--json"]));
  const list = reportOf(Overview, await runs[0]);
  const status = reportOf(AccountDetail, await runs[1]);
  const explained = reportOf(Explanation, await runs[2]);
  expect([list.pool?.next, explained.next?.account]).toEqual(["c", "c"]);
  for (const shown of [list.accounts[0].status, status.status, explained.accounts[0].status]) {
    expect(shown).toMatchObject({ until: soon, text: expect.stringContaining(clock(soon)) });
  }
  expect(JSON.stringify([list, status, explained])).not.toContain("madeup");
});

describe("status", () => {
  test("gives the detail of an account named by position", async () => {
    const { stdout } = await home.cli(["status", "4"]);
    expect(stdout).toMatch(/email +client@example.com\n/);
    expect(stdout).toMatch(/kept in +\S+\.claude-client\/\.credentials\.json\n/);
    expect(stdout).toMatch(/in the pool +no\n +projects +acme\n/);
  });

  test("takes an unknown account for a wrong call", async () => {
    expect(await home.cli(["status", "nobody"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("there are: a, b, c, client"),
    });
  });
});

describe("explain", () => {
  test("gives the strategy, the choice for a model and a reason for every other account", async () => {
    const { stdout } = await home.cli(["explain", "--model", "clawd/claude-opus-5"]);
    expect(stdout).toMatch(/strategy +ordered/);
    expect(stdout).toContain("The next turn goes to b because it is the first healthy account in the list.");
    expect(stdout).toMatch(/a +is at its 5-hour limit; back in/);
    expect(stdout).toMatch(/c +can serve \(no current reading\), but ordered prefers b/);
    expect(stdout).toMatch(/client +is kept for project acme/);
  });

  test("keeps to a project's accounts in its directory", async () => {
    const report = reportOf(Explanation, await home.cli(["explain", "--dir", "../acme", "--json"]));
    expect(report).toMatchObject({ project: "acme", next: { account: "client" } });
  });
});

test("history shows the latest moves with both sides' usage, and clears only when meant", async () => {
  const own = scratchHome();
  const store = own.store();
  const members = ["a", "b"].map((id) => ({ id, enabled: true }));
  const turn = { conversation: "chat-1", model: "opus", origin: "gateway" } as const;
  const usages = [
    [0.1, 0.2],
    [0.9, 0.2],
    [0.3, 0.95],
  ];
  for (const [step, usage] of usages.entries()) {
    for (const [index, used] of usage.entries()) {
      store.facts.record(members[index].id, [{ kind: "reading", at: now + step, window: "five_hour", used }]);
    }
    const choice = decide(store, members, policyOf(), turn, now + step);
    if (choice.kind === "serve") takeSeat(store, turn, choice, now + step);
  }
  store.database.close();

  const { stdout } = await own.cli(["history"]);
  expect(stdout).toMatch(/a 90%\/\? +b 20%\/\? +opus +gateway chat-1 +a has used 90% of its 5-hour window\n.* b 95%/);
  const dry = await own.cli(["history", "--clear", "--dry-run", "--json"]);
  expect(reportOf(HistoryCleared, dry)).toEqual({ cleared: 2, dryRun: true });
  const { moves } = reportOf(History, await own.cli(["history", "-n", "1", "--json"]));
  expect(moves).toMatchObject([{ from: { account: "b", fiveHour: 0.95 }, to: { account: "a", fiveHour: 0.3 } }]);
  expect((await own.cli(["history", "--clear"])).stdout).toBe("Forgot 2 moves.");
  expect((await own.cli(["history"])).stdout).toBe("No conversation has moved yet.");
});
