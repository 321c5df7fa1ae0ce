// The built command, told that it runs on macOS or Windows. Paths stay POSIX, and `security` and cmd.exe are stand-ins.
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AccountDetail } from "../../schemas/output/status.ts";
import { CLI, type Home } from "../support/home.ts";
import { reportOf } from "../support/report.ts";
import { scratchHome } from "../support/scratch.ts";
import { script } from "./setup/world.ts";

/** SQLite's binary is still this machine's. */
const posingAs = (platform: string) => `
const [real, { dlopen }] = [process.platform, process];
process.dlopen = (module, file) => dlopen(module, file.replace("${platform}-", real + "-"));
Object.defineProperty(process, "platform", { value: "${platform}" });`;

const runOn = (platform: string, home: Home, ...args: string[]) =>
  home.run(process.execPath, ["--require", home.write("pose.cjs", posingAs(platform)), CLI, ...args]);

test("on macOS, setup finds a login that only the Keychain holds, and status names its entry", async () => {
  const home = scratchHome();
  const { configDir } = home.login("second");
  rmSync(join(configDir!, ".credentials.json"));
  await runOn("darwin", home, "setup", "--yes", "--found", "--no-openclaw");
  const hash = createHash("sha256").update(configDir!).digest("hex").slice(0, 8);
  expect(reportOf(AccountDetail, await runOn("darwin", home, "status", "claw1", "--json"))).toMatchObject({
    email: "second@example.com",
    status: { kind: "ready" },
    login: { state: "unverified" },
    keychainService: `Claude Code-credentials-${hash}`,
  });
});

test("on Windows, the home is USERPROFILE, and claude.cmd runs through cmd.exe with its arguments escaped", async () => {
  const home = scratchHome();
  home.configure({ accounts: [home.login("a")] });
  const claude = home.write("bin/claude.cmd", "@ECHO off\r\n");
  chmodSync(claude, 0o755);
  const comspec = script(home, "cmd", 'printf "%s\\n" "$@" > "$USERPROFILE/ran"');
  Object.assign(home.env, {
    HOME: home.work,
    USERPROFILE: home.dir,
    PATHEXT: ".cmd",
    comspec,
    PATH: join(home.dir, "bin"),
  });
  const { exitCode, stderr } = await runOn(
    "win32",
    home,
    "login",
    "a",
    "--browser",
    "none",
    "--email",
    "a&b@example.com",
  );
  expect(exitCode, String(stderr)).toBe(0);
  const line = readFileSync(join(home.dir, "ran"), "utf8").trim().split("\n").at(-1);
  expect(line).toBe(`"${claude} auth login "--email=a&b@example.com""`);
});
