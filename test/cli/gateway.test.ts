// One newcomer's machine from install to uninstall, with the command from the tarball and one real gateway. The tests
// run in order. The host itself writes the cron job, the session pin and the auth profile that are read here.
import { existsSync, globSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import about from "../../package.json" with { type: "json" };
import { ChainReport } from "../../schemas/output/chain.ts";
import { DoctorReport } from "../../schemas/output/doctor.ts";
import { StandInApi } from "../support/api/index.ts";
import { freePort, Gateway, hostSettings, speedUpHost } from "../support/gateway.ts";
import { Home } from "../support/home.ts";
import { installCommand } from "../support/installed.ts";
import { reportOf } from "../support/report.ts";
import { Terminal } from "../support/tmux.ts";
import { acceptCodes, configText, hostOf } from "./setup/world.ts";

const SLOW = 300_000;

let api: StandInApi;
let home: Home;
let gateway: Gateway;

const command = (...args: string[]) => home.run("multi-clawd", args, { all: true });

/** Runs setup in a terminal, and gives each question its keys. Returns all that was shown. */
async function setUp(...answers: [RegExp, string][]): Promise<string> {
  const terminal = await Terminal.open(home, ["multi-clawd", "setup"], { columns: 50 });
  onTestFinished(() => terminal.close());
  for (const [question, answer] of answers) {
    await terminal.sees(question, SLOW);
    if (answer) await terminal.type(answer);
    await terminal.press("Enter");
  }
  const code = await terminal.exitCode();
  const shown = await terminal.screen({ history: true });
  expect(code, shown).toBe(0);
  return shown;
}

beforeAll(async () => {
  api = await StandInApi.start();
  acceptCodes(api);
  home = new Home(api);
  speedUpHost(home);
  home.login("me", { folder: ".claude" });
  home.env.PATH = [dirname(await installCommand(home)), home.env.PATH].join(delimiter);
  gateway = new Gateway(home, await freePort());
  const host = {
    logging: { file: join(home.dir, "gateway.log") },
    agents: { defaults: { model: "claude-cli/claude-opus-5" } },
  };
  const text = `// my gateway\n${JSON.stringify(hostSettings(gateway.port, host), null, 2)}\n`;
  home.write(".openclaw/openclaw.json", text);
});

afterAll(async () => {
  await gateway?.stop();
  await api?.close();
  home?.remove();
});

test(
  "setup at its prompts pools two accounts, and the gateway then answers through the pool",
  async () => {
    const shown = await setUp(
      [/me@example.com.*Pool\s+it\? \(y\/N\)/s, "y"],
      [/\? Add account 2\?\n❯ A new login/, ""],
      [/\? Add account 3\?.*❯ No, go on/s, ""],
      [/❯ adaptive/, ""],
      [/paid overage.*\(y\/N\)/s, ""],
      [/OpenClaw too\? \(Y\/n\)/, ""],
      [/chain\? \(Y\/n\)/, ""],
      [/which model\? \(claude-opus-5\)/, ""],
      [/\+ agents.defaults.model.*these changes\? \(Y\/n\)/s, ""],
      [/claw2 now\? \(Y\/n\)/, ""],
      [/paste the code/, "amy#x"],
      [/gateway now\? \(Y\/n\)/, "n"],
      [/account\? \(Y\/n\)/, "n"],
    );
    expect(shown).toContain("claw2 is signed in as amy@example.com");
    expect(configText(home)).toMatch(/^\/\/ my gateway\n/);
    expect(readdirSync(home.paths.openclawDir).filter((name) => name.includes("install"))).toEqual([]);

    api.account("me").exhaust();
    await gateway.start();
    expect((await gateway.turn("first", "#one")).text).toBe("amy answers #one");
  },
  2 * SLOW,
);

test("pressing Enter through a second run changes nothing (rule 22)", async () => {
  const { ino } = statSync(home.paths.configFile);
  const shown = await setUp([/❯ No, go on/, ""], [/❯ adaptive/, ""], [/\(y\/N\)/, ""]);
  expect([shown, statSync(home.paths.configFile).ino]).toEqual([expect.stringContaining("already set up"), ino]);
});

test("/btw reaches the pool", async () => {
  await gateway.chat("first", "/btw #aside");
  expect(api.trail("#aside")).toEqual(["amy:200"]);
});

test("chain finds the host's cron jobs and session pins, and the commands that it gives repair them", async () => {
  const model = "claude-cli/claude-sonnet-5";
  const key = "agent:main:it's-$(pinned)";
  const { id } = await gateway.rpc.call("cron.add", {
    ...{ name: "nightly", schedule: { kind: "every", everyMs: 86_400_000 }, sessionTarget: "isolated" },
    ...{ wakeMode: "now", delivery: { mode: "none" }, payload: { kind: "agentTurn", message: "Report.", model } },
  });
  // The host would refuse this if the key that setup put under `models` had become an allowlist.
  await gateway.rpc.call("sessions.patch", { key, model });

  const found = await command("chain", "--json");
  const { findings, notChecked } = reportOf(ChainReport, found);
  expect(findings).toMatchObject([
    { location: `cron:${id}`, ref: model },
    { location: `session:${key}`, ref: model },
  ]);
  expect([found.exitCode, notChecked]).toEqual([1, []]);

  for (const { fix } of findings) {
    const repair = await home.run("sh", ["-c", /run `(.+)`$/.exec(fix)![1]]);
    expect(repair.exitCode, repair.message).toBe(0);
  }
  const after = reportOf(ChainReport, await command("chain", "--json"));
  expect(after).toMatchObject({ findings: [], checked: { cron: 1, session: 1 } });
});

test(
  "doctor --probe proves the host, the plugin and a turn through the pool, and finds an expired profile",
  async () => {
    const paste = ["models", "auth", "paste-token", "--provider", "openrouter", "--profile-id", "openrouter:old"];
    const pasted = await home.run("openclaw", [...paste, "--expires-in", "1ms"], { input: "made-up-router-token\n" });
    expect(pasted.exitCode, pasted.message).toBe(0);

    const result = await command("doctor", "--probe", "--json");
    const results = reportOf(DoctorReport, result).checks.flatMap((check) => check.results);
    const said = (level: string) => results.filter((own) => own.level === level).map(({ message }) => message);
    expect(said("ok")).toEqual(
      expect.arrayContaining([
        expect.stringContaining(`Plugin ${about.version} at`),
        expect.stringContaining("loads and has the expected shape"),
        "clawd/haiku answered through the gateway, on claw2",
      ]),
    );
    expect(said("warn")).toEqual([
      expect.stringContaining("openrouter:old expired"),
      expect.stringContaining("at a limit"),
    ]);
    expect([result.exitCode, said("fail")]).toEqual([0, []]);
    expect(result.stdout).not.toContain("made-up-router-token");
  },
  SLOW,
);

test("the installed plugin holds no code that starts a program, which the host's audit rates as critical", () => {
  const files = globSync(join(home.paths.extensionsDir, "multi-clawd", "**", "*.{js,mjs,cjs}"));
  expect(files).toContainEqual(expect.stringMatching(/index.js$/));
  expect(files.filter((file) => readFileSync(file, "utf8").includes("child_process"))).toEqual([]);
});

test(
  "update replaces a plugin of another build under the running gateway, and keeps the config's text",
  async () => {
    // The host's own commands have stripped the first comment by now.
    const before = `// my gateway\n${configText(home)}`;
    home.write(".openclaw/openclaw.json", before);
    const entry = home.write(".openclaw/extensions/multi-clawd/dist/plugin/index.js", "// an older build\n");
    const { exitCode, all } = await command("update", "--yes", "--no-doctor");
    expect([exitCode, all]).toEqual([0, expect.stringContaining(`The plugin is now ${about.version}`)]);
    expect(statSync(entry).size).toBeGreaterThan(1000);
    expect(configText(home)).toBe(before);
    await gateway.turn("first", "#two");
    expect(api.requests.at(-1)).toMatchObject({ account: "amy", tags: ["#one", "#two"] });
  },
  SLOW,
);

test(
  "uninstall leaves a chain that works without the plugin, and the logins",
  async () => {
    const { exitCode, all } = await command("uninstall", "--yes");
    expect(exitCode, String(all)).toBe(0);
    expect(configText(home)).toMatch(/^\/\/ my gateway\n/);
    expect(configText(home)).not.toMatch(/clawd/);
    expect(hostOf(home).agents.defaults.model).toBe("claude-cli/claude-opus-5");
    expect(existsSync(join(home.paths.extensionsDir, "multi-clawd"))).toBe(false);
    expect(existsSync(join(home.dir, ".claude-claw2", ".credentials.json"))).toBe(true);
    api.reset();
    await gateway.turn("after", "#after");
    expect(api.trail("#after")).toEqual(["me:200"]);
  },
  SLOW,
);
