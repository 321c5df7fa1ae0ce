import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { FAULTS } from "../support/api/index.ts";
import { userTexts } from "../support/api/model.ts";
import { descendantsOf } from "../support/processes.ts";
import { toolCall } from "../support/session.ts";
import { isRunning } from "../support/tmux.ts";
import { until } from "../support/until.ts";
import { pooledWorld } from "./world.ts";

test("rules 13 and 14: -p passes a limit and a dead login with one answer on stdout, and -c finds it", async () => {
  const { api, home } = await pooledWorld(["a", "b", "c"]);
  api.account("b").fault = FAULTS.deadLogin;
  api.onRequest = () => void (existsSync(join(home.work, "ran")) && api.account("a").exhaust());
  const input = `#one ${toolCall("echo x >> ran")}`;
  const first = await home.cli(["run", "-p", "--model", "sonnet", "--allowedTools", "Bash"], { input });
  expect([first.exitCode, first.stdout]).toEqual([0, "c answers #one"]);
  expect(first.stderr).toMatch(/a is at its 5-hour limit.*Moving to b\.\n.*b .*Moving to c\.$/);
  expect([...new Set(api.trail("#one"))]).toEqual(["a:200", "a:429", "b:401", "c:200"]);
  expect(readFileSync(join(home.work, "ran"), "utf8")).toBe("x\n");
  expect(new Set(api.requests.map(({ model }) => /sonnet/.test(model)))).toEqual(new Set([true]));

  api.onRequest = undefined;
  await home.cli(["run", "--account", "c", "-c", "-p", "#two"]);
  api.reset();
  const third = await home.cli(["run", "--account", "a", "-c", "-p", "#three", "--output-format", "json"]);
  expect(JSON.parse(String(third.stdout))).toMatchObject({ type: "result", result: "a answers #one #two #three" });
});

test("rule 15: a resumed conversation keeps what each of its accounts forbade, even one that a plain claude began", async () => {
  const { api, home } = await pooledWorld(["a", "b", "c"]);
  home.write(".claude-a/settings.json", { permissions: { deny: ["Bash"] } });
  home.write(".claude-b/settings.json", { permissions: { deny: ["Write"] } });
  const offered = () =>
    api.requests.at(-1)!.body.tools.flatMap(({ name }: any) => (/^(Bash|Read|Write)$/.test(name) ? name : []));
  const id = randomUUID();
  await home.run("claude", ["-p", "--session-id", id, "#one"], { env: { CLAUDE_CONFIG_DIR: `${home.dir}/.claude-a` } });
  expect((await home.cli(["run", "--account", "b", "-c", "-p", "#two"])).stdout).toBe("b answers #one #two");
  expect(offered()).toEqual(["Read"]);
  expect((await home.cli(["run", "--account", "c", "--resume", id, "-p", "#three"])).stdout).toContain(
    "c answers #one",
  );
  expect(offered()).toEqual(["Read"]);
});

test("-p prints what claude would: one JSON value after background work, and nothing when it cannot start", async () => {
  const { api, home } = await pooledWorld(["a"]);
  const agent = `[[Agent ${JSON.stringify({ description: "Look", prompt: "#sub", run_in_background: true })}]]`;
  const turnsDone = () => api.requests.some(({ body }) => JSON.stringify(body.messages).includes("tool_result"));
  api.onRequest = ({ tags }) => tags[0] === "#sub" && until(turnsDone, "the first answer").then(() => {});
  const { stdout } = await home.cli([
    "run",
    "-p",
    "--output-format=json",
    "--permission-mode=default",
    `#one ${agent}`,
  ]);
  expect(JSON.parse(String(stdout))).toMatchObject({ result: "a answers #one" });
  expect(await home.cli(["run", "-p", "--resume", randomUUID(), "#two"])).toMatchObject({ exitCode: 1, stdout: "" });
});

test("rule 1: run starts on the account that `use` named, unless the pool would only have to leave it", async () => {
  const { api, home, configure } = await pooledWorld(["a", "b", "c"]);
  configure({
    pool: { accounts: ["a", "b"] },
    projects: [{ name: "client", dirs: [], accounts: ["a"], shared: true }],
  });
  const on = (id: string) => ({ env: { MULTI_CLAWD_USE: id, CLAUDE_CONFIG_DIR: `${home.dir}/.claude-${id}` } });
  const chosen = async (id: string, ...args: string[]) =>
    /goes to (\w+)/.exec(String((await home.cli(["run", "--dry-run", ...args], on(id))).stdout))?.[1];
  expect([await chosen("b"), await chosen("c"), await chosen("c", "--project", "client")]).toEqual(["b", "c", "a"]);
  api.account("b").exhaust();
  expect((await home.cli(["run", "-p", "#one"], on("b"))).stdout).toBe("a answers #one");
  expect([api.trail("#one"), await chosen("b")]).toEqual([["b:429", "a:200"], "a"]);
});

test("-p gives claude's exit code when all are out and it may not wait, and otherwise waits", async () => {
  const { api, home } = await pooledWorld(["a"], { terminal: { continueMessage: "Carry on #again" } });
  api.onRequest = () => void api.account("a").exhaust("five_hour", 1000);
  const refused = await home.cli(["run", "--no-wait", "-p", "#one"]);
  expect(refused.exitCode).toBe(1);
  expect(refused.stdout).toContain("5-hour limit");

  api.onRequest = () => void (api.trail("#two").length === 1 && api.account("a").exhaust("five_hour", 2000));
  const waited = await home.cli(["run", "-p", "#two"]);
  expect([waited.exitCode, waited.stdout]).toEqual([0, "a answers #two #again"]);
  expect(api.trail("#two")).toEqual(["a:429", "a:200"]);
});

test("rule 4: -p tries a throttle again on the same account, and gives up after the set number", async () => {
  const { api, home } = await pooledWorld(["a", "b"], { terminal: { retries: 1, retryDelayMs: 0 } });
  api.account("a").fault = FAULTS.longThrottle;
  const { exitCode, stderr } = await home.cli(["run", "-p", "#one"]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain("Trying again");
  expect(api.trail("#one")).toEqual(["a:429", "a:429"]);
});

test("rule 16: an organisation's refusal is shown, and a project's work stays on its accounts", async () => {
  const { api, home, configure } = await pooledWorld(["a", "b", "c"]);
  configure({ projects: [{ name: "client", dirs: [home.work], accounts: ["b"] }] });
  api.account("b").exhaust();
  expect((await home.cli(["run", "--no-wait", "-p", "#client"])).exitCode).toBe(1);
  expect(api.trail("#client")).toEqual(["b:429"]);

  api.account("a").fault = FAULTS.orgRefusal;
  const forbidden = await home.cli(["run", "-p", "#org"], { cwd: home.dir });
  expect(forbidden.exitCode).toBe(1);
  expect(forbidden.stdout).toContain("use your Claude subscription");
  expect(new Set(api.trail("#org"))).toEqual(new Set(["a:403"]));
});

test("rule 1: an inherited key pays for nothing, and a setting that would displace the login stops the run", async () => {
  const { api, home } = await pooledWorld(["a"]);
  const env = { ANTHROPIC_API_KEY: "sk-ant-api03-made-up", CLAUDE_CODE_OAUTH_TOKEN: "made-up" };
  expect((await home.cli(["run", "-p", "#one"], { env })).stdout).toBe("a answers #one");
  const settings = JSON.stringify({ env: { ANTHROPIC_API_KEY: env.ANTHROPIC_API_KEY } });
  const blocked = await home.cli(["run", "--settings", settings, "-p", "#two"]);
  expect(blocked.exitCode).toBe(1);
  expect(blocked.stderr).toContain("ANTHROPIC_API_KEY");
  expect(blocked.stderr).not.toContain("made-up");
  expect(api.requests.map(({ account }) => account)).toEqual(["a"]);
});

test("rule 13: an editor's open stream goes on across a limit, with each prompt once", async () => {
  const { api, home } = await pooledWorld(["a", "b"]);
  const formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const child = home.cli(["run", "-p", ...formats], { stdin: "pipe" });
  const records: any[] = [];
  createInterface({ input: child.stdout! }).on("line", (line) => records.push(JSON.parse(line)));
  const send = (record: object) => child.stdin!.write(`${JSON.stringify(record)}\n`);
  const of = (wanted: string) => records.filter(({ type }) => type === wanted);
  send({ type: "control_request", request_id: "1", request: { subtype: "initialize" } });
  for (const [index, content] of ["#one", "#two", "#three"].entries()) {
    send({ type: "user", message: { role: "user", content } });
    await until(() => of("result").length > index, `the answer to ${content}`);
    api.account("a").exhaust();
  }
  child.stdin!.end();
  expect((await child).exitCode).toBe(0);
  expect(of("result").map(({ result }) => result)).toEqual([
    "a answers #one",
    "b answers #one #two",
    "b answers #one #two #three",
  ]);
  expect(of("control_response")).toHaveLength(1);
  expect(userTexts(api.requests.at(-1)!.body.messages).filter((text) => text.includes("#two"))).toHaveLength(1);
});

test("a signal reaches claude, and leaves nothing running", async () => {
  const { api, home } = await pooledWorld(["a"]);
  api.onRequest = () => new Promise(() => {});
  const child = home.cli(["run", "-p", "#one"]);
  await until(() => api.requests.length > 0, "the request");
  const [claude] = descendantsOf(child.pid!);
  child.kill("SIGTERM");
  expect((await child).exitCode).toBe(143);
  expect(await isRunning(home, claude.pid)).toBe(false);
});

test("the runaway guard stops after 20 swaps in 10 minutes", async () => {
  const ids = Array.from({ length: 22 }, (_, index) => `a${index}`);
  const { api, home } = await pooledWorld(ids);
  for (const id of ids) api.account(id).exhaust();
  const { exitCode, stderr } = await home.cli(["run", "-p", "#one"]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain("Stopped after 20 swaps in 10 minutes");
  expect(api.trail("#one")).toHaveLength(21);
});

test.for([
  [["--project", "nobody"], "is no project"],
  [["--account", "nobody"], "is no account"],
  [["--bare"], "--bare makes claude ignore"],
  [["-p", "--output-format", "xml"], "--output-format must be"],
] as const)("run %j is refused before anything starts", async ([args, message]) => {
  const { api, home } = await pooledWorld(["a"]);
  const { exitCode, stderr } = await home.cli(["run", ...args]);
  expect([exitCode, api.requests]).toEqual([2, []]);
  expect(stderr).toContain(message);
});
