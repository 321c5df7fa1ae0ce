import { linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { expect, test } from "vitest";
import { Stats } from "../../../schemas/output/stats.ts";
import { scratchHome } from "../../support/scratch.ts";
import { answerRow, promptRow } from "../../support/transcript.ts";

const MINUTE = 60_000;

function worked() {
  const home = scratchHome();
  const accounts = ["a", "b", "c"].map((id) => home.login(id));
  const projects = [{ name: "acme", dirs: ["/clients/acme"], accounts: ["c"] }];
  home.configure({ accounts, pool: { accounts: ["a", "b"] }, projects });
  const start = Date.now() - 120 * MINUTE;
  const turn = (session: string, cwd: string, minute: number, model?: string) =>
    promptRow({ session, cwd, at: start + minute * MINUTE }) +
    answerRow({ session, cwd, at: start + (minute + 1) * MINUTE }, { model });

  const moved = [-10 * 1440, 0, 3, 60].map((minute) => turn("moved", "/clients/acme/src", minute));
  const link = join(home.dir, ".claude-b/projects/x/moved.jsonl");
  mkdirSync(dirname(link), { recursive: true });
  linkSync(home.write(".claude-a/projects/x/moved.jsonl", moved.join("")), link);
  home.write(".claude-a/projects/y/near.jsonl", turn("near", "/clients/acme-two\u001b[2J", 0, "claude-haiku-4-5"));
  home.write(".claude-c/projects/z/away.jsonl", turn("away", "/elsewhere", 0));
  const stats = async (...args: string[]) => JSON.parse(String((await home.cli([...args, "--json"])).stdout));
  return { home, stats };
}

test("work is summed by project, a handed-over conversation once, without breaks or what is too old", async () => {
  const report = await worked().stats("stats", "--days", "7");
  expect([...Value.Errors(Stats, report)]).toEqual([]);
  expect(report.rows).toMatchObject([
    { name: "acme", sessions: 2, activeMs: 6 * MINUTE, turns: 4, tokens: { input: 40, output: 20, cacheRead: 4000 } },
    { name: "(no project)", sessions: 1, activeMs: MINUTE, turns: 1 },
  ]);
  expect(report.total).toMatchObject({ sessions: 3, activeMs: 7 * MINUTE, turns: 5, requests: 5 });
});

test("one project's work is split by directory, and a turn counts for the model that answered it", async () => {
  const { stats } = worked();
  expect((await stats("stats", "acme")).rows).toMatchObject([
    { name: "/clients/acme/src", turns: 4 },
    { name: "/elsewhere", turns: 1 },
  ]);
  expect((await stats("stats", "--by", "model")).rows).toMatchObject([
    { name: "claude-opus-5", turns: 5 },
    { name: "claude-haiku-4-5", turns: 1 },
  ]);
});

test("the table shows a directory's name as text, and a wrong call exits with 2", async () => {
  const { home } = worked();
  expect((await home.cli(["stats", "--by", "dir"])).stdout).toMatch(
    /acme-two\ufffd\[2J +1 +0h 01m +1 +10 +5 +100 +1000/,
  );
  expect(await home.cli(["stats", "acne"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("acme") });
  expect((await home.cli(["stats", "--days", "0"])).exitCode).toBe(2);
});
