import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scanActivity } from "../../src/claude/activity.ts";
import { handOver } from "../../src/claude/handover.ts";
import { MAX_ROW_BYTES } from "../../src/claude/rows.ts";
import { findTranscript } from "../../src/claude/transcripts.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";
import { answerRow, promptRow, toolResultRow } from "../support/transcript.ts";

const scan = (folders: string[], since = 0) => Array.fromAsync(scanActivity(folders, { since }));
const place = { session: "s", cwd: "/w", at: 5000 };

test("what the real claude did is counted once, across a handover, a copy, a fork, a subagent and a refusal", async () => {
  const { api, home } = await scratchWorld();
  const [a, b] = ["a", "b"].map((id) => home.login(id).configDir!);
  const copy = join(home.dir, "copy");
  const id = randomUUID();
  const claude = (folder: string, ...args: string[]) =>
    home.run("claude", ["-p", ...args], { env: { CLAUDE_CONFIG_DIR: folder } });

  await claude(a, "--session-id", id, '[[Bash {"command":"echo hi"}]] [[Agent {"description":"d","prompt":"help"}]]');
  cpSync(join(a, "projects"), join(copy, "projects"), { recursive: true });
  await handOver(findTranscript([a], id)!, b);
  await claude(b, "--resume", id, "--fork-session", "second");
  api.account("b").exhaust();
  await claude(b, "--resume", id, "third");

  const all = await scan([a, b, copy]);
  const requests = all.filter((each) => each.kind === "request");
  expect(requests).toHaveLength(api.requests.filter(({ status }) => status === 200).length);
  expect(requests.filter(({ subagent }) => subagent)).toMatchObject([{ session: id }]);
  expect(requests.filter(({ session }) => session !== id)).toHaveLength(1);
  expect(requests[0]).toMatchObject({ cwd: home.work, model: api.requests[0].model, tokens: { input: 10, output: 5 } });
  expect(all.filter(({ kind }) => kind === "prompt")).toHaveLength(3);
});

test("an answer in several rows has the counts of its last", async () => {
  const home = scratchHome();
  const rows = [
    answerRow(place, { id: "m", output: 1 }),
    toolResultRow(place, "x"),
    answerRow(place, { id: "m", output: 9 }),
  ];
  home.write("projects/w/s.jsonl", rows.join(""));
  expect(await scan([home.dir])).toMatchObject([
    { tokens: { input: 10, output: 9, cacheWrite: 100, cacheRead: 1000 } },
  ]);
});

test("copies that went separate ways both count, and what came before the start time does not", async () => {
  const home = scratchHome();
  const common = promptRow({ ...place, at: 10 }) + promptRow(place);
  for (const name of ["a", "b"]) home.write(`${name}/projects/w/s.jsonl`, common + promptRow(place));
  expect(await scan([join(home.dir, "a"), join(home.dir, "b"), join(home.dir, "none")], 1000)).toHaveLength(3);
});

test("broken, overlong and quoted rows are passed over, and long or unterminated ones are read", async () => {
  const home = scratchHome();
  const rows = [
    '{"type":"user", cut\n\n',
    promptRow(place, "x".repeat(MAX_ROW_BYTES)),
    toolResultRow(place, answerRow(place)),
    promptRow(place, "<command-name>/clear</command-name>"),
    answerRow(place, { id: "long", text: "é".repeat(1_500_000) }),
    answerRow(place, { id: "last" }).trimEnd(),
  ];
  home.write("projects/w/s.jsonl", rows.join(""));
  expect((await scan([home.dir])).map(({ id }) => id)).toEqual(["long", "last"]);
});

test("a transcript that cannot be read is named, and the rest are counted", async () => {
  const home = scratchHome();
  home.write("projects/w/good.jsonl", promptRow(place));
  mkdirSync(join(home.dir, "projects/w/folder.jsonl"));
  symlinkSync("gone", join(home.dir, "projects/w/gone.jsonl"));
  const faults: unknown[] = [];
  const all = await Array.fromAsync(
    scanActivity([home.dir], { since: 0, onUnreadable: (...fault) => faults.push(fault) }),
  );
  expect(all).toHaveLength(1);
  expect(faults).toEqual([[join(home.dir, "projects/w/folder.jsonl"), "EISDIR"]]);
});
