import { appendFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, watch } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { handOver } from "../../src/claude/handover.ts";
import { findTranscript } from "../../src/claude/transcripts.ts";
import { ROOT } from "../support/home.ts";
import { scratchHome } from "../support/scratch.ts";

const ID = "11111111-1111-4111-8111-111111111111";
const FILES = [`projects/-work/${ID}.jsonl`, `projects/-work/${ID}/subagents/a.jsonl`, `file-history/${ID}/x@v1`];
const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(dir, path)).isFile())
    .sort();

function conversation() {
  const home = scratchHome();
  home.login("a", { folder: "a" });
  for (const file of [...FILES, "projects/-work/another.jsonl"]) home.write(`a/${file}`, "one\n");
  return { home, a: join(home.dir, "a"), b: join(home.dir, "b") };
}

test("a handover shares one conversation's files, and no login or other conversation (rules 2, 16)", async () => {
  const { a, b } = conversation();
  const file = await handOver(findTranscript([a, b], ID, "/work")!, b);
  expect(filesIn(b)).toEqual(FILES.toSorted());
  appendFileSync(file, "two\n");
  expect(readFileSync(join(a, FILES[0]), "utf8")).toBe("one\ntwo\n");
});

const hasOtherDevice = existsSync("/dev/shm") && statSync("/dev/shm").dev !== statSync(tmpdir()).dev;

test.runIf(hasOtherDevice)("across file systems the latest copy is found, and comes back whole", async () => {
  const { a } = conversation();
  const far = mkdtempSync("/dev/shm/mc-");
  onTestFinished(() => rmSync(far, { recursive: true }));
  appendFileSync(await handOver(findTranscript([a], ID)!, far), "two\n");
  const latest = findTranscript([a, far], ID, "/work")!;
  expect(latest.folder).toBe(far);
  expect(readFileSync(await handOver(latest, a), "utf8")).toBe("one\ntwo\n");
});

test.runIf(hasOtherDevice)("a kill -9 in the middle of a copy leaves the old transcript or the new", async () => {
  const { home, a } = conversation();
  const far = mkdtempSync("/dev/shm/mc-");
  onTestFinished(() => rmSync(far, { recursive: true }));
  const old = await handOver(findTranscript([a], ID)!, far);
  appendFileSync(join(a, FILES[0]), Buffer.alloc(20e6, "row\n"));
  const module = join(ROOT, "src", "claude", "handover.ts");
  const code = "(await import(process.argv[1])).handOver(JSON.parse(process.argv[2]), process.argv[3])";
  const watcher = watch(dirname(old), () => child.kill("SIGKILL"));
  onTestFinished(() => watcher.close());
  const child = home.run(process.execPath, ["-e", code, module, JSON.stringify(findTranscript([a], ID)), far]);
  expect((await child).stderr).toBe("");
  expect([4, 20_000_004]).toContain(statSync(old).size);
  expect(findTranscript([far, a], ID)!.stats.size).toBe(20_000_004);
});

test("a transcript is found under a name that cannot be computed, and an id is never a path", () => {
  const { a } = conversation();
  expect(findTranscript([a], ID, `/${"long/".repeat(80)}`)?.slug).toBe("-work");
  expect(findTranscript([a], `../-work/${ID}`)).toBeUndefined();
});
