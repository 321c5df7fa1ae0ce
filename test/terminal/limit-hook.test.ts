import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { expect, onTestFinished, test } from "vitest";
import { HookStatus } from "../../schemas/output/hook.ts";
import type { Run } from "../../src/claude/run.ts";
import { loadedFrom } from "../../src/config/load.ts";
import { readHostConfig } from "../../src/config/read.ts";
import { fire } from "../../src/terminal/limit-hook/fire.ts";
import { openPane } from "../../src/terminal/limit-hook/pane.ts";
import type { Home } from "../support/home.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";
import { claudeOf, isAnswered, isOn, say, trailOf, turnsWith } from "../support/session.ts";
import { isRunning, Terminal } from "../support/tmux.ts";
import { until } from "../support/until.ts";

function pooled(home: Home, block = {}) {
  home.configure({
    accounts: [home.login("a", { folder: ".claude" }), home.login("b")],
    pool: { accounts: ["a", "b"] },
    ...block,
  });
}

const refusalsOf = (home: Home, id: string) => home.store().facts.evidence().get(id)?.refusals ?? [];

test("the hook goes in beside the user's own, once, and leaves the file as it was (rule 22)", async () => {
  const home = scratchHome();
  pooled(home);
  const before = `${JSON.stringify({ hooks: { StopFailure: [{ hooks: [{ type: "command", command: "mine" }] }] } }, null, 4)}\n`;
  const file = home.write(".claude/settings.json", before);
  const status = async () => JSON.parse(String((await home.cli(["hook", "status", "--json"])).stdout));

  await home.cli(["hook", "install", "--dry-run"]);
  expect(readFileSync(file, "utf8")).toBe(before);
  await home.cli(["hook", "install"]);
  expect((await home.cli(["hook", "install"])).stdout).toBe("a: no change\nb: no change");
  await home.cli(["hook", "install", "b", "--action", "reopen"]);
  const report = await status();
  expect([...Value.Errors(HookStatus, report)]).toEqual([]);
  expect(report.accounts).toMatchObject([
    { state: "installed", action: "notify" },
    { state: "installed", action: "reopen" },
  ]);

  await home.cli(["hook", "uninstall"]);
  expect(readFileSync(file, "utf8")).toBe(before);
  expect(JSON.parse(readFileSync(join(home.dir, ".claude-b/settings.json"), "utf8"))).toEqual({});
});

async function atLimit(action: string, args: string[]) {
  const { api, home } = await scratchWorld();
  pooled(home);
  const notices = join(home.dir, "notices");
  for (const name of ["notify-send", "osascript"])
    chmodSync(home.write(`bin/${name}`, `#!/bin/sh\necho "$@" >> '${notices}'\n`), 0o700);
  home.env.PATH = join(home.dir, "bin") + delimiter + home.env.PATH;
  home.write(".claude/settings.json", { permissions: { deny: ["Bash"] } });
  await home.cli(["hook", "install", "--action", action]);
  api.account("a").exhaust();
  const terminal = await Terminal.open(home, ["claude", ...args, "--", "#work"], { columns: 200 });
  onTestFinished(() => terminal.close());
  return {
    api,
    home,
    terminal,
    pid: await terminal.pid(),
    notice: () => existsSync(notices) && readFileSync(notices, "utf8"),
  };
}

test("a plain claude at its limit goes on in a new tmux pane, in its mode and bounds, and the old one ends (rules 13 to 15)", async () => {
  const { api, home, terminal, pid } = await atLimit("reopen", ["--permission-mode", "plan"]);
  expect(await terminal.sees("b answers #work")).toContain("plan mode on");
  expect(trailOf(api, "#work")).toEqual(["a:429", "b:200"]);
  const tools = turnsWith(api, "#work")[1].body.tools.map(({ name }: any) => name);
  expect([tools.includes("Read"), tools.includes("Bash")]).toEqual([true, false]);
  expect(home.store().moves.latest(9)).toMatchObject([{ fromAccount: "a", toAccount: "b" }]);
  expect(refusalsOf(home, "a")).toMatchObject([{ window: "five_hour" }]);
  await until(async () => !(await isRunning(home, pid)), "the old claude to end");

  // The variable that carried the turn on is for the first launch alone.
  const resumes = async () => {
    const { pid } = await claudeOf(terminal);
    return String((await home.run("ps", ["eww", "-p", String(pid)])).stdout).includes("RESUME_INTERRUPTED_TURN=1");
  };
  await terminal.tmux(["kill-pane", "-t", "%0"]);
  expect(await resumes()).toBe(true);
  await isAnswered(terminal, "b answers #work");
  api.reset();
  await say(terminal, "/switch a");
  await isOn(terminal, "a");
  expect(await resumes()).toBe(false);
});

test("a session that its flags restrict is told how to go on, and not reopened without them (rule 15)", async () => {
  const { home, notice, pid } = await atLimit("reopen", ["--disallowed-tools", "Bash"]);
  expect(await until(notice, "a notification")).toMatch(
    /a is at its 5-hour limit.*go on with b.*multi-clawd run --resume \w{8}-/,
  );
  expect(await isRunning(home, pid)).toBe(true);
});

const LIMIT = { apiError: "usage_limit_reached", apiErrorParams: { rate_limit_info: { rateLimitType: "five_hour" } } };

test.each<[string, { rows?: object[]; error?: object; env?: object; input?: object; block?: object }, number, RegExp]>([
  ["a limit is recorded and told", {}, 1, /go on with b/],
  ["a throttle changes nothing (rule 4)", { error: {} }, 0, /^$/],
  ["a subagent's limit changes nothing", { input: { agent_id: "x" } }, 0, /^$/],
  ["a supervised session is left to its supervisor", { env: { MULTI_CLAWD_SESSION: "x" } }, 0, /^$/],
  ["a folder that is not ours is left alone", { env: { CLAUDE_CONFIG_DIR: "/other" } }, 0, /^$/],
  ["a stray token's limit is not the login's", { rows: [{ type: "api-request-route" }] }, 0, /^$/],
  ["a script's limit is only recorded", { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } }, 1, /^$/],
  [
    "a conversation outside the pool stays there (rule 16)",
    { block: { pool: { accounts: ["b"] } } },
    1,
    /stays with it/,
  ],
])("%s", async (_, { rows = [], error = LIMIT, env, input, block }, refusals, told) => {
  const home = scratchHome();
  pooled(home, block);
  const last = { type: "assistant", error: "rate_limit", timestamp: new Date().toISOString(), ...error };
  const transcript_path = home.write("t.jsonl", [...rows, last].map((row) => JSON.stringify(row)).join("\n"));
  const calls: string[] = [];
  const run: Run = async (argv) => ({ code: calls.push(...argv) && 0, stdout: "", stderr: "" });
  const { paths } = home;
  const load = () => loadedFrom(readHostConfig(paths.configFile, {}), paths);
  const self = { node: "node", script: "mc", variables: [] };
  await fire(
    {
      env: { CLAUDE_CODE_ENTRYPOINT: "cli", ...env },
      paths,
      load,
      now: Date.now,
      store: home.store(),
      run,
      self,
      action: "notify",
    },
    { session_id: randomUUID(), transcript_path, cwd: home.work, model: "claude-opus-5", ...input },
  );
  expect(refusalsOf(home, "a")).toHaveLength(refusals);
  expect(calls.join(" ")).toMatch(told);
});

test("in herdr the pane is split, and the command is typed into the new one as text", async () => {
  const calls: (readonly string[])[] = [];
  const run: Run = async (argv) => ({
    code: calls.push(argv) && 0,
    stdout: '{"result":{"pane":{"pane_id":"w1:p2"}}}',
    stderr: "",
  });
  expect(await openPane({ run, env: { HERDR_PANE_ID: "w1:p1" } }, "/my work", ["node", "$(x)"])).toBe(true);
  expect(calls).toEqual([
    ["herdr", "pane", "split", "w1:p1", "--direction", "right", "--cwd", "/my work", "--focus"],
    ["herdr", "pane", "run", "w1:p2", "node '$(x)'"],
  ]);
  expect(await openPane({ run, env: {} }, "/", ["node"])).toBe(false);
});
