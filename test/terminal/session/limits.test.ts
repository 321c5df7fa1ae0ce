import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FAULTS, tokenOf } from "../../support/api/index.ts";
import { descendantsOf } from "../../support/processes.ts";
import {
  claudeOf,
  converse,
  draft,
  exhaustAtTurn,
  holdTurns,
  isAnswered,
  isOn,
  say,
  toolCall,
  trailOf,
  turnsWith,
} from "../../support/session.ts";
import { isRunning } from "../../support/tmux.ts";
import { until } from "../../support/until.ts";
import { pooledWorld } from "../world.ts";

const MANUAL = ["--permission-mode", "default", "--allowedTools", "Bash"];

test("rules 1, 13 and 14: a conversation goes A → B → C → A whole, waiting for the reset, and no tool runs twice", async () => {
  const { api, home, open, sessions } = await pooledWorld(["a", "b", "c"]);
  // b and c have never been opened, and so would stop at the first-run and trust dialogs.
  for (const id of ["b", "c"]) {
    const file = join(`.claude-${id}`, ".claude.json");
    home.write(file, { oauthAccount: JSON.parse(readFileSync(join(home.dir, file), "utf8")).oauthAccount });
  }
  const flags = ["--model", "sonnet", "--append-system-prompt", "-Be brief.", ...MANUAL];
  const terminal = await open(["run", ...flags, "--", "#one"], { env: { ANTHROPIC_API_KEY: tokenOf("stray") } });
  await isAnswered(terminal, "a answers #one");
  await converse(terminal, `#shell ${toolCall("sleep 600", { run_in_background: true })}`, "a answers #one #shell");
  const sleeper = async () => descendantsOf(await terminal.pid()).find(({ command }) => command.trim() === "sleep 600");
  const left = [await until(sleeper, "the background shell"), await claudeOf(terminal)];

  const hasRun = () => existsSync(join(home.work, "ran"));
  api.onRequest = ({ account }) => void (account === "a" && hasRun() && api.account("a").exhaust("five_hour", 15_000));
  await converse(terminal, `#two ${toolCall("echo x >> ran")}`, "b answers #one #shell #two");
  api.onRequest = undefined;
  await terminal.sees("moved from a");
  expect(trailOf(api, "#two").slice(0, 3)).toEqual(["a:200", "a:429", "b:200"]);
  for (const { pid } of left) expect(await isRunning(home, pid)).toBe(false);

  api.account("b").fault = FAULTS.deadLogin;
  await converse(terminal, "#three", "c answers #one #shell #two #three");
  api.account("c").exhaust("seven_day");
  await converse(terminal, "#four", "a answers #one #shell #two #three #four");
  expect(trailOf(api, "#four")).toEqual(["c:429", "a:200"]);

  expect(readFileSync(join(home.work, "ran"), "utf8")).toBe("x\n");
  for (const { model, body } of turnsWith(api, "#one")) {
    expect(model).toContain("sonnet");
    expect(JSON.stringify(body.system)).toContain("-Be brief.");
  }
  expect(new Set(api.requests.map(({ account }) => account))).toEqual(new Set(["a", "b", "c"]));
  await say(terminal, "/exit");
  expect(await terminal.exitCode()).toBe(0);
  expect(await sessions()).toMatchObject([{ account: "a", running: false, folder: home.work }]);
});

test("rule 9: an account that turns out to be full as well is passed over", async () => {
  const { api, open } = await pooledWorld(["a", "b", "c"]);
  api.account("b").exhaust("seven_day");
  const terminal = await open(["run", "#one"]);
  await isAnswered(terminal, "a answers #one");
  api.account("a").exhaust();
  await converse(terminal, "#two", "c answers #one #two");
});

test("rule 19: when all are out it counts down by the wall clock, and a clock that jumps does no harm", async () => {
  const { api, home, open } = await pooledWorld(["a"]);
  const shift = (hours: number) => home.write("shift", String(hours * 3_600_000));
  const clock = `const { now } = Date; Date.now = () => now() + Number(require("fs").readFileSync(${JSON.stringify(shift(1))}));`;
  const terminal = await open(["run"], { env: { NODE_OPTIONS: `--require ${home.write("clock.cjs", clock)}` } });
  await isOn(terminal, "a");
  shift(0);
  exhaustAtTurn(api, "a");
  await say(terminal, "#one");
  await terminal.sees(/Resuming on a in 0(1:5\d:\d\d|2:00:0\d)\. Ctrl-C stops\./);
  api.onRequest = undefined;
  api.account("a").use("five_hour", 0, 7 * 3_600_000);
  // To `claude` too, the refusal is now days old.
  const [file] = globSync(join(home.dir, ".claude-a/projects/*/*.jsonl"));
  const older = (time: string) => new Date(Date.parse(time) - 72 * 3_600_000).toISOString();
  writeFileSync(file, readFileSync(file, "utf8").replace(/(?<="timestamp":")[^"]+/g, older));
  shift(3);
  await isAnswered(terminal, "a answers #one");
  expect(trailOf(api, "#one")).toEqual(["a:429", "a:200"]);

  api.account("a").exhaust("seven_day");
  await say(terminal, "#two");
  await terminal.sees(/Resuming on a in 2d /);
  await terminal.press("C-c");
  expect(await terminal.exitCode()).toBe(130);
  await terminal.sees(/Resume on any account with: multi-clawd run --resume [\da-f-]{36}/);
});

test("rule 11: five sessions on one limit each move once, and keep their own history", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const tags = ["#s1", "#s2", "#s3", "#s4", "#s5"];
  const allAsked = Promise.withResolvers<void>();
  api.onRequest = ({ body }) => {
    if (!body.tools?.length) return;
    if (tags.every((tag) => turnsWith(api, tag).length > 0)) allAsked.resolve(void api.account("a").exhaust());
    return allAsked.promise;
  };
  const terminals = [];
  for (const tag of tags) terminals.push(await open(["run", "--account", "a", tag]));
  for (const [index, tag] of tags.entries()) {
    await isAnswered(terminals[index], `b answers ${tag}`);
    expect(trailOf(api, tag)).toEqual(["a:429", "b:200"]);
  }
  const { stdout } = await home.cli(["history", "--json"]);
  expect(JSON.parse(String(stdout)).moves).toHaveLength(5);
});

test("rules 3 and 4: quoted error text, a subagent's limit and a throttle cause no restart", async () => {
  const { api, open } = await pooledWorld(["a", "b"], { terminal: { retryDelayMs: 0 } });
  const quote = `You've hit your 5-hour limit {"apiError":"usage_limit_reached","error":"rate_limit"}`;
  // A cap on the subagent's own model. A full 5-hour window would rightly move the next prompt.
  const refusal = api.account("full").exhaust("seven_day_sonnet").judge("sonnet");
  api.onRequest = ({ tags, body }) => {
    if (tags.includes("#inner")) return { verdict: refusal };
    if (!body.tools?.length) return;
    if (tags.at(-1) === "#quote") return { reply: [{ type: "text", text: quote }] };
    if (tags.at(-1) === "#slow" && trailOf(api, "#slow").length === 1) return { verdict: FAULTS.longThrottle };
  };
  const terminal = await open(["run", "--permission-mode", "default", "#quote"]);
  await isAnswered(terminal, "You've hit.*");
  const { pid } = await claudeOf(terminal);

  await converse(terminal, "#slow", "a answers #quote #slow");
  expect(trailOf(api, "#slow")).toEqual(["a:429", "a:200"]);

  expect(await terminal.screen()).toContain("· subscription");

  const task = { description: "look", prompt: "#inner", subagent_type: "general-purpose", run_in_background: false };
  await converse(terminal, `#outer [[Agent ${JSON.stringify(task)}]]`, "a answers #quote #slow #outer");
  await until(() => api.trail("#inner").includes("a:429"), "the subagent's refusal");
  await converse(terminal, "#after", "a answers #quote #slow #outer #after");
  expect((await claudeOf(terminal)).pid).toBe(pid);
  expect(api.requests.every(({ account }) => account === "a")).toBe(true);
});

test("a limit loses neither the prompts in the queue nor the one being typed, even with a switch waiting", async () => {
  const { api, home, open } = await pooledWorld(["a", "b", "c"]);
  const release = holdTurns(api);
  const terminal = await open(["run", "#one"]);
  await until(() => turnsWith(api, "#one").length > 0, "the first request");
  for (const tag of ["#two", "#three"]) {
    await say(terminal, tag);
    await terminal.sees(new RegExp(`${tag}\\n.*Queued`));
  }
  await draft(terminal, "#four is half typed");
  api.account("a").exhaust();
  release();
  await isAnswered(terminal, "b answers #one #two #three");
  await terminal.sees(/─\n❯\s#four is half typed/);

  api.reset();
  const releaseNext = holdTurns(api);
  await terminal.press("Enter");
  await until(() => turnsWith(api, "#four").length > 0, "the next request");
  await draft(terminal, "#five is too");
  expect((await home.cli(["switch", "c"])).stdout).toContain("once its work is done");
  api.account("b").exhaust();
  releaseNext();
  await isAnswered(terminal, "c answers #one #two #three #four");
  await terminal.sees(/─\n❯\s#five is too/);

  const wouldSwitch = async () => String((await home.cli(["switch", "a", "--dry-run"])).stdout);
  await until(async () => (await wouldSwitch()).includes("may be half typed"), "a switch to wait for the draft");
  await terminal.press("C-u");
  await until(async () => (await wouldSwitch()).includes("Switching to a"), "a switch to go ahead at once");
});

test("a model's cap changes the model on the same account, if so configured", async () => {
  const { api, open } = await pooledWorld(["a", "b"], { terminal: { modelFallback: ["sonnet"] } });
  exhaustAtTurn(api, "a", "seven_day_opus");
  const terminal = await open(["run", "--model", "opus", "#one"]);
  await isAnswered(terminal, "a answers #one");
  await terminal.sees(/sonnet in place of/);
  api.account("a").exhaust("five_hour");
  await converse(terminal, "#two", "b answers #one #two");
  const seen = turnsWith(api, "#one").map(
    ({ account, model, status }) => `${account} ${model.split("-")[1]} ${status}`,
  );
  expect(seen).toEqual(["a opus 429", "a sonnet 200", "a sonnet 429", "b opus 200"]);
});

test("rule 16: with its project's accounts out, a session stops rather than use the pool's", async () => {
  const { api, home, open, configure } = await pooledWorld(["a", "b"]);
  configure({ projects: [{ name: "client", dirs: [home.work], accounts: ["b"] }], terminal: { wait: false } });
  exhaustAtTurn(api, "b");
  const terminal = await open(["run", "#one"]);
  expect(await terminal.exitCode()).toBe(1);
  await terminal.sees(/next: multi-clawd run --project client --resume [\da-f-]{36}/);
  expect(new Set(api.requests.map(({ account }) => account))).toEqual(new Set(["b"]));
});
