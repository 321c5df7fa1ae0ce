// Windows' own branches, run here against stand-ins.
import { chmodSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startChild, stopChild } from "../../src/terminal/child.ts";
import { RunFolder } from "../../src/terminal/run-folder.ts";
import { Mirror } from "../../src/terminal/screen/mirror.ts";
import { scratchHome } from "../support/scratch.ts";

function pretendWindows(): void {
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => void spy.mockRestore());
}

test("a move ends the whole process tree, since claude.cmd is only its top", async () => {
  const home = scratchHome();
  const taskkill = home.write("bin/taskkill", `#!/bin/sh\necho "$@" > ${home.dir}/called\nkill "$2"\n`);
  chmodSync(taskkill, 0o700);
  vi.stubEnv("PATH", dirname(taskkill));
  onTestFinished(() => void vi.unstubAllEnvs());
  const child = startChild({ program: "sleep", args: ["60"], env: home.env, cwd: home.work }, "ignore");
  pretendWindows();
  await stopChild(child);
  expect(readFileSync(join(home.dir, "called"), "utf8")).toBe(`/pid ${child.pid} /t /f\n`);
});

test("a session listens on a named pipe that cannot be guessed", () => {
  const { stateDir } = scratchHome().paths;
  pretendWindows();
  expect(new RunFolder(stateDir).socket).toMatch(/^\\\\\.\\pipe\\multi-clawd-[\da-f-]{36}$/);
});

test("an attachable session hands no prompt to a batch file", () => {
  const command = { program: "C:\\npm\\claude.CMD", args: ["a & b"], env: {}, cwd: "C:\\" };
  expect(() => Mirror.prototype.start(command)).toThrow("needs claude.exe");
});
