import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { logFile, MAX_LOG_BYTES, openLog } from "../../src/monitor/log.ts";
import { scratchHome } from "../support/scratch.ts";

function opened(file = logFile(scratchHome().paths)) {
  const echoed: string[] = [];
  return {
    file,
    echoed,
    log: openLog(
      file,
      () => 0,
      (line) => echoed.push(line),
    ),
  };
}

test.each([
  ["token sk-ant-oat01-planted was refused", "token [secret] was refused"],
  ["Authorization: Bearer planted", "Authorization: Bearer [secret]"],
  ["key gsk_planted0123456789abcdef0123456789", "key [secret]"],
  ["POST https://me:planted@hooks.example/T1/planted?key=planted failed", "POST https://hooks.example failed"],
  ["signed in as planted@example.com", "signed in as [email]"],
  ["one\n1970 info forged\u001b[2J", "one 1970 info forged [2J"],
])("the log shows %j as %j (rule 21)", (message, shown) => {
  const { file, echoed, log } = opened();
  log.warn(message);
  expect(echoed).toEqual([`1970-01-01T00:00:00.000Z warn ${shown}`]);
  expect(readFileSync(file, "utf8")).toBe(`${echoed[0]}\n`);
});

test("the log is two private files of a bounded size, and keeps the latest lines", () => {
  const { file, log } = opened();
  for (let line = 0; line < 1000; line += 1) log.info(`line ${line} ${"and so on ".repeat(1000)}`);
  expect(readdirSync(dirname(file))).toEqual(["daemon.log", "daemon.log.1"]);
  for (const { size, mode } of [statSync(file), statSync(`${file}.1`)]) {
    expect(size).toBeLessThan(MAX_LOG_BYTES + 2000);
    expect(mode & 0o777).toBe(0o600);
  }
  expect(readFileSync(file, "utf8")).toContain("line 999 ");
});

test("a log that cannot be written stops nothing (rule 20)", () => {
  const { echoed, log } = opened(join(scratchHome().write("file", ""), "daemon.log"));
  log.info("Still here.");
  expect(echoed).toHaveLength(1);
});
