// Each service file is read back by a parser that is not ours: systemd's, GLib's, and Python's for plists and XML.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import type { Run } from "../../src/claude/run.ts";
import { findPaths } from "../../src/config/paths.ts";
import { applySteps, installSteps, isInstalled, uninstallSteps } from "../../src/monitor/autostart/apply.ts";
import { type Installation, planAutostart } from "../../src/monitor/autostart/plan.ts";
import { scratchHome } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const ODD = `o'd "d" $(touch ran) \${HOME} \`touch ran\` 100% %h <b>&amp; \\n é`;
/** Less what Windows allows in no path. */
const ODD_ON_WINDOWS = "o'd $(touch ran) 100% &amp; é";

/** Our command is a script that writes down how it was started. */
function installation(platform: NodeJS.Platform, odd = ODD, more: Partial<Installation> = {}) {
  const home = scratchHome();
  const [node, seen] = [join(home.dir, odd, "node"), join(home.dir, "seen")];
  const script = home.write(
    `${odd}/multi-clawd.cjs`,
    `fs = require("fs"); fs.writeFileSync(${JSON.stringify(seen)}, JSON.stringify([...process.argv.slice(1), process.env.OPENCLAW_STATE_DIR]))`,
  );
  symlinkSync(process.execPath, node);
  const paths = findPaths({ HOME: home.dir, OPENCLAW_STATE_DIR: join(home.dir, odd, "profile") });
  const env = { PATH: dirname(node), USERDOMAIN: "R&D", USERNAME: "o'd" };
  const plan = planAutostart({ paths, env, node, script, platform, ...more });
  const calls: string[] = [];
  const run: Run = async (argv) => ({ code: calls.push(argv.join(" ")) && 0, stdout: "", stderr: "" });
  const install = () => applySteps([plan.daemon, plan.widget].flatMap(installSteps), run, {});
  const started = async () => JSON.parse(await until(() => existsSync(seen) && readFileSync(seen, "utf8"), "a start"));
  const python = async (code: string, file: string) =>
    JSON.parse(String((await home.run(which.sync("python3"), ["-c", code, file], { reject: true })).stdout));
  return { home, node, script, paths, ...plan, calls, run, install, started, python };
}

const has = (program: string) => which.sync(program, { nothrow: true });

test.runIf(has("systemd-analyze"))("systemd reads odd paths in the unit as text", async () => {
  const { home, node, script, paths, daemon, install } = installation("linux");
  await install();
  const env = { SYSTEMD_LOG_LEVEL: "debug", XDG_RUNTIME_DIR: join(home.dir, "tmp") };
  const result = await home.run("systemd-analyze", ["--user", "verify", daemon.files[0].path], { env });
  expect(result.exitCode).toBe(0);
  expect(result.stdout).toContain(`Environment: OPENCLAW_STATE_DIR=${paths.openclawDir}\n`);
  // It prints the command in a shell's quotes, and turns $$ into $ only when it runs it.
  const line = /Command Line: (.*)/.exec(String(result.stdout))![1];
  const words = String((await home.run("sh", ["-c", `printf '%s\\n' ${line}`])).stdout).split("\n");
  expect(words).toEqual(["/usr/bin/env", node, script, "daemon"].map((word) => word.split("$").join("$$")));
});

test.runIf(has("gio"))("a desktop starts the widget's entry with its odd paths as text", async () => {
  const { home, script, paths, widget, install, started } = installation("linux");
  await install();
  await home.run("gio", ["launch", widget.files[0].path], { reject: true });
  expect(await started()).toEqual([script, "dashboard", "--widget", paths.openclawDir]);
  expect(existsSync(join(home.work, "ran"))).toBe(false);
});

test("a launchd agent holds odd paths as text, and is loaded into the login session", async () => {
  const { node, script, paths, daemon, calls, install, python } = installation("darwin");
  await install();
  const { path } = daemon.files[0];
  const read = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  expect(await python(read, path)).toMatchObject({
    ProgramArguments: [node, script, "daemon"],
    EnvironmentVariables: { PATH: dirname(node), OPENCLAW_STATE_DIR: paths.openclawDir },
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });
  expect(calls).toContain(`launchctl bootstrap gui/${process.getuid!()} ${path}`);
});

test("a Windows task holds odd paths as text, and its script starts the daemon with the variables", async () => {
  const { home, node, script, paths, daemon, install, started, python } = installation("win32", ODD_ON_WINDOWS);
  await install();
  const [task, launcher] = daemon.files.map(({ path }) => path);
  const read = `import json, sys, xml.etree.ElementTree as tree
print(json.dumps({part.tag.split('}')[1]: part.text for part in tree.parse(sys.argv[1]).iter()}))`;
  expect(await python(read, task)).toMatchObject({
    Arguments: `--headless "${node}" "${launcher}"`,
    UserId: "R&D\\o'd",
    ExecutionTimeLimit: "PT0S",
  });
  await home.run(node, [launcher]);
  expect(await started()).toEqual([script, "daemon", paths.openclawDir]);
});

test.each<[NodeJS.Platform, string, string]>([
  ["linux", "a\nExecStartPre=touch ran", "control character"],
  ["win32", "%TEMP%", "%TEMP%, which a Windows task would take for a variable"],
  ["aix", "plain", "no start at login for aix"],
])("on %s, the path %j is refused with the cause", (platform, odd, message) => {
  expect(() => installation(platform, odd)).toThrow(message);
});

test.each(["linux", "darwin", "win32"] as const)(
  "on %s no file holds a secret, and all go at uninstall",
  async (os) => {
    const env = { ANTHROPIC_API_KEY: "planted", HTTPS_PROXY: "http://me:planted@127.0.0.1:9", NO_PROXY: "carried" };
    const { daemon, widget, withheld, install, run } = installation(os, "plain", { env });
    await install();
    const files = [...daemon.files, ...widget.files];
    const text = files.map(({ path, encoding = "utf8" }) => readFileSync(path, encoding)).join();
    expect([text.includes("carried"), text.includes("planted"), withheld]).toEqual([true, false, ["HTTPS_PROXY"]]);
    expect(isInstalled(daemon)).toBe(true);
    await applySteps([daemon, widget].flatMap(uninstallSteps), run, {});
    expect(files.filter(({ path }) => existsSync(path))).toEqual([]);
  },
);
