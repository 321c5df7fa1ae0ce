import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, type Home, ROOT } from "../support/home.ts";
import { scratchHome } from "../support/scratch.ts";

const EDIT = ["config", "set", "pool.strategy", "drain"];
const textOf = (home: Home) => readFileSync(home.paths.configFile, "utf8");

/** A full disk sends no signal, so the one for a limit on file size is ignored. */
const NODE = [process.execPath, "--import", 'data:text/javascript,process.on("SIGXFSZ", () => {})'];

/** A write past this many blocks of 512 bytes is cut short and the next one fails, as on a disk that fills up. */
const withRoomFor = (home: Home, blocks: number, ...args: string[]) =>
  home.run("sh", ["-c", `ulimit -f ${blocks} && exec "$@"`, "sh", ...NODE, ...args], {
    env: { NODE_DISABLE_COMPILE_CACHE: "1" },
  });

test("a kill -9 at any point of an edit leaves the old file or the new, and no lock (rule 22)", async () => {
  const home = scratchHome();
  home.configure({ pool: { strategy: "ordered" } });
  const before = textOf(home);
  const seen = new Set<string>();
  for (let point = 1; ; point += 1) {
    home.write(".openclaw/openclaw.json", before);
    const argv = ["--import", join(import.meta.dirname, "crash.ts"), CLI, ...EDIT];
    const { signal, exitCode } = await home.run(process.execPath, argv, { env: { CRASH_AT: String(point) } });
    if (exitCode === 0) break;
    expect(signal).toBe("SIGKILL");
    seen.add(textOf(home));
  }
  expect([...seen]).toEqual([before, before.replace("ordered", "drain")]);
  const modes = readdirSync(home.paths.openclawDir).map((name) => statSync(join(home.paths.openclawDir, name)).mode);
  expect(modes.filter((mode) => mode & 0o077)).toEqual([]);
});

test("a disk that fills up in the middle of an edit costs nothing, and is named (rule 22)", async () => {
  const home = scratchHome();
  home.configure({ pool: {} });
  const before = textOf(home);
  // The backup fits, and the new file does not.
  const { exitCode, stderr } = await withRoomFor(home, 16, CLI, "config", "set", "pool.label", "x".repeat(20_000));
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/was not changed: .*file too large.*\nnext: free/)]);
  expect([textOf(home), readdirSync(home.paths.openclawDir).sort()]).toEqual([before, ["openclaw.json", "state"]]);
});

test("the same holds for the files that are replaced in the background", async () => {
  const home = scratchHome();
  const file = home.write("settings.json", "{}");
  const code = 'await (await import(process.argv[1])).replaceFile(process.argv[2], "x".repeat(5000))';
  const { stderr } = await withRoomFor(home, 1, "-e", code, join(ROOT, "src", "files", "replace.ts"), file);
  expect([stderr, readFileSync(file, "utf8")]).toEqual([expect.stringContaining("EFBIG"), "{}"]);
});

test("in a read-only home an edit names the folder that refuses, and a report still works", async () => {
  const home = scratchHome();
  home.configure({ accounts: [home.login("a")], pool: { accounts: ["a"] } });
  const before = textOf(home);
  chmodSync(home.paths.openclawDir, 0o500);
  onTestFinished(() => chmodSync(home.paths.openclawDir, 0o700));
  // Root writes anywhere until it gives that up.
  const plainUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const run = (...args: string[]) => home.run("env", [...plainUser, process.execPath, CLI, ...args]);

  const { exitCode, stderr } = await run(...EDIT);
  expect([exitCode, textOf(home)]).toEqual([1, before]);
  expect(stderr).toMatch(/was not changed: .*permission denied.*\.openclaw\/state.*\nnext: make that place writable/);
  expect(await run("list")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("a@example.com") });
});
