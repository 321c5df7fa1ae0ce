import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  beforeTurns,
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
import { until } from "../../support/until.ts";
import { pooledWorld } from "../world.ts";

test("/switch and /pool cost no model request, and /switch works in a session that is blocked", async () => {
  const { api, open } = await pooledWorld(["a", "b", "c"]);
  const terminal = await open(["run", "--mode", "off", "#one"]);
  await isAnswered(terminal, "a answers #one");
  await say(terminal, "/pool");
  await terminal.sees(/a@example\.com.*c@example\.com/s);
  await say(terminal, "/pool refresh");
  expect(await terminal.sees(/ c +weekly .* 80%/)).not.toContain("Warning");
  await say(terminal, "/pool disable b");
  await terminal.sees("accounts[1].enabled: false");
  await say(terminal, "/switch nobody");
  await terminal.sees(/"nobody" is no account/);
  await say(terminal, "/switch");
  await isOn(terminal, "c");
  expect(turnsWith(api, "#one")).toHaveLength(1);

  exhaustAtTurn(api, "c");
  await say(terminal, "#two");
  await terminal.sees("hit your 5-hour limit");
  await say(terminal, "/switch a");
  await isAnswered(terminal, "a answers #one #two");
  expect(trailOf(api, "#two")).toEqual(["c:429", "a:200"]);
  expect(JSON.stringify(api.requests.map(({ body }) => body.messages))).not.toMatch(/\/switch|\/pool/);
});

test("rule 12: past the threshold, the turn ends first, and a half-typed prompt is never lost", async () => {
  const { api, open } = await pooledWorld(["a", "b", "c"]);
  const terminal = await open(["run"]);
  await isOn(terminal, "a");
  beforeTurns(api, () => void api.account("a").use("five_hour", 0.97));
  await say(terminal, "#one");
  await isOn(terminal, "b");
  expect(trailOf(api, "#one")).toEqual(["a:200"]);

  const release = holdTurns(api);
  await say(terminal, "#two");
  await until(() => turnsWith(api, "#two").length > 0, "the request");
  const { pid } = await claudeOf(terminal);
  await draft(terminal, "#three is");
  api.account("b").use("five_hour", 0.97);
  release();
  await isAnswered(terminal, "b answers #one #two");
  await terminal.sees("5h 97% (resets in");
  await terminal.type(" whole");
  await terminal.sees("#three is whole");
  expect((await claudeOf(terminal)).pid).toBe(pid);
  await terminal.press("Enter");
  await isAnswered(terminal, "c answers #one #two #three");
  expect(trailOf(api, "#three")).toEqual(["c:200"]);
});

test("an idle session leaves an account that other work has filled", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"], { terminal: { idleMoveMs: 1000 } });
  const terminal = await open(["run"]);
  await isOn(terminal, "a");
  await converse(terminal, "#one", "a answers #one");
  api.account("a").exhaust();
  await home.cli(["run", "--account", "a", "--no-limit-moves", "-p", "#other"]);
  expect(api.trail("#other")).toEqual(["a:429"]);
  await isOn(terminal, "b");
  await converse(terminal, "#two", "b answers #one #two");
  expect(api.trail("#one")).not.toContain("a:429");
});

test("rule 12: `switch` from another terminal waits for the turn, and --no-threshold-moves stays put", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const terminal = await open(["run", "--no-threshold-moves"]);
  await isOn(terminal, "a");
  api.account("a").use("five_hour", 0.97);
  await converse(terminal, "#one", "a answers #one");
  const release = holdTurns(api);
  await say(terminal, "#two");
  await until(() => turnsWith(api, "#two").length > 0, "the request");
  expect((await home.cli(["switch", "b"])).stdout).toContain("moves to b once its work is done");
  release();
  await isOn(terminal, "b");
  await converse(terminal, "#three", "b answers #one #two #three");
  expect(api.trail("#two").filter((seen) => seen.startsWith("a"))).toEqual(["a:200"]);
});

test("notify mode gives the command that moves, and the configured message carries the work on", async () => {
  const terminalConfig = { mode: "notify", continueMessage: "Carry on #again" };
  const { api, home, open } = await pooledWorld(["a", "b"], { terminal: terminalConfig });
  const [notifier, notice] = [
    home.write("bin/notify-send", '#!/bin/sh\necho "$@" >> ~/notice\n'),
    join(home.dir, "notice"),
  ];
  chmodSync(notifier, 0o700);
  exhaustAtTurn(api, "a");
  const terminal = await open(["run", "#one"], { env: { PATH: `${dirname(notifier)}:${home.env.PATH}` } });
  const command = () =>
    existsSync(notice) && /a is at its .* run: multi-clawd (.*)\n/.exec(readFileSync(notice, "utf8"));
  const [, words] = await until(command, "the notification");
  expect(trailOf(api, "#one")).toEqual(["a:429"]);
  expect((await home.cli(words.split(" "))).stdout).toContain("Switching to b");
  await isAnswered(terminal, "b answers #one #again");
});

test("an empty continue message waits for the user, and --no-resume leaves the conversation behind", async () => {
  const { api, open, configure } = await pooledWorld(["a", "b", "c"]);
  exhaustAtTurn(api, "a");
  const terminal = await open(["run", "--continue-message", "", "#one"]);
  await isOn(terminal, "b");
  await converse(terminal, "#two", "b answers #one #two");
  expect(trailOf(api, "#one")).toEqual(["a:429"]);

  configure({ terminal: { resume: false } });
  api.account("b").exhaust();
  await say(terminal, "#three");
  await isOn(terminal, "c");
  await converse(terminal, "#four", "c answers #four");
});

test("rule 12: past the threshold, a queued prompt and a background shell both hold the move back", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const release = holdTurns(api);
  const terminal = await open(["run", "--permission-mode", "default", "--allowedTools", "Bash", "--", "#one"]);
  await until(() => turnsWith(api, "#one").length > 0, "the request");
  await say(terminal, `#two ${toolCall("until [ -e stop ]; do sleep 0.2; done", { run_in_background: true })}`);
  await terminal.sees("Queued");
  await draft(terminal, "#three");
  api.account("a").use("five_hour", 0.97);
  release();
  await isAnswered(terminal, "a answers #one #two");
  await terminal.press("Enter");
  await isAnswered(terminal, "a answers #one #two #three");
  home.write("work/stop", "");
  await isAnswered(terminal, "Background command.*\\n+● a answers.*");
  await converse(terminal, "#four", "b answers #one #two #three #four");
});

test("a prompt that is sent just as a turn ends on a full account is answered, once", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const release = holdTurns(api);
  const terminal = await open(["run", "#one"]);
  await until(() => trailOf(api, "#one").length > 0, "the first request");
  await draft(terminal, "#two");
  const full = { kind: "reading", at: Date.now() + 5000, window: "five_hour", used: 1 } as const;
  home.store().facts.record("a", [full]);
  release();
  await terminal.press("Enter");
  await terminal.sees(/● [ab] answers #one #two/);
  expect(trailOf(api, "#two")).toEqual([expect.stringMatching(/^[ab]:200$/)]);
});
