import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findTranscript } from "../../../src/claude/transcripts.ts";
import {
  claudeOf,
  converse,
  exhaustAtTurn,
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

test("rule 13: a move follows /clear, /resume and /model, and --resume finds the conversation from any account", async () => {
  const { api, home, open, sessions } = await pooledWorld(["a", "b", "c"]);
  const terminal = await open(["run", "--name", "first \x1b[31m$(talk)", "#one"]);
  await isAnswered(terminal, "a answers #one");
  const [{ conversation }] = await sessions();
  await say(terminal, "/clear");
  await until(async () => !(await terminal.screen()).includes("a answers"), "an empty screen");
  await say(terminal, "/model sonnet");
  await terminal.sees(/ a · Sonnet/);
  api.account("a").exhaust();
  await converse(terminal, "#two", "b answers #two");
  expect(turnsWith(api, "#two").at(-1)!.model).toContain("sonnet");

  await until(() => findTranscript([join(home.dir, ".claude-b")], conversation), "the earlier conversation on b");
  await say(terminal, `/resume ${conversation}`);
  await terminal.sees("a answers #one");
  api.account("b").exhaust();
  await converse(terminal, "#three", "c answers #one #three");
  await terminal.close();

  api.reset();
  const again = await open(["run", "--account", "a", "--resume", conversation, "#four"]);
  await isAnswered(again, "a answers #one #three #four");
  const listed = await sessions();
  expect(listed).toMatchObject([
    { conversation, account: "a", running: true, title: expect.stringContaining("$(talk)") },
    { account: "b", running: false },
  ]);
  expect((await home.cli(["sessions"])).stdout).not.toContain("\x1b");
});

test("rule 15: a move keeps the permission mode that the user went to, and what the first account forbade", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  home.write(".claude-a/settings.json", { permissions: { deny: ["Bash(touch:*)"] } });
  home.write(".claude-b/settings.json", { permissions: { allow: ["Bash"], defaultMode: "auto" } });
  const terminal = await open(["run", "--permission-mode", "auto"]);
  await isOn(terminal, "a");
  await terminal.press("BTab");
  await until(async () => !(await terminal.screen()).includes("auto mode on"), "the next mode");
  await terminal.press("BTab");
  await terminal.sees("accept edits on");
  exhaustAtTurn(api, "a");
  await converse(terminal, `#one ${toolCall("touch made")}`, "b answers #one");
  await terminal.sees("accept edits on");
  expect(JSON.stringify(turnsWith(api, "#one").at(-1)!.body.messages)).toMatch(/touch made[^"]* denied/);
  await terminal.close();

  const again = await open(["run", "-c", "--permission-mode", "default", `#two ${toolCall("touch made again")}`]);
  await isAnswered(again, "b answers #one #two");
  expect(JSON.stringify(turnsWith(api, "#two").at(-1)!.body.messages)).toMatch(/touch made again[^"]* denied/);
  expect(() => readFileSync(join(home.work, "made"))).toThrow(/ENOENT/);
});

test("the user's hooks, --settings, status line, default arguments, aliases and synced skills all hold after a move", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"], {
    terminal: {
      args: ["--model", "haiku"],
      aliases: [{ name: "terse", args: ["--append-system-prompt", "Be terse."] }],
    },
    sync: { kinds: ["skills"] },
  });
  const hooks = (name: string) => ({ Stop: [{ hooks: [{ type: "command", command: `echo ${name} >> ~/stops` }] }] });
  const statusLine = { type: "command", command: 'echo "my line $(grep -c \'"model"\')"' };
  const own = home.write(".claude-a/settings.json", { hooks: hooks("user"), statusLine });
  const before = readFileSync(own, "utf8");
  const terminal = await open([
    "run",
    "terse",
    "--settings",
    home.write("flag.json", { hooks: hooks("flag") }),
    "#one",
  ]);
  await isAnswered(terminal, "a answers #one");
  await terminal.sees(/my line 1\n +a · Haiku/);

  home.write(".claude-a/skills/juggle/SKILL.md", "---\nname: juggle\ndescription: Juggles clubs\n---\nJuggle.");
  api.account("a").exhaust();
  await converse(terminal, "#two", "b answers #one #two");
  await terminal.sees(/my line 1\n +b · Haiku/);
  await converse(terminal, "#three", "b answers #one #two #three");
  const last = JSON.stringify(turnsWith(api, "#three").at(-1)!.body);
  expect([last.includes("Be terse."), last.includes("juggle")]).toEqual([true, true]);
  expect(readFileSync(join(home.dir, "stops"), "utf8").trim().split("\n").sort().join()).toBe(
    "flag,flag,flag,user,user,user",
  );
  expect(readFileSync(own, "utf8")).toBe(before);
});

test("rule 16: /resume lists a sibling's conversations, and one of a project is not resumed outside it", async () => {
  const projects = [{ name: "client", dirs: [], accounts: ["a"], shared: true }];
  const { home, open, sessions } = await pooledWorld(["a", "b"], { projects });
  const first = await open(["run", "--name", "groceries", "#one"]);
  await isAnswered(first, "a answers #one");
  const [{ conversation }] = await sessions();
  await first.close();
  const second = await open(["run", "--account", "b"]);
  await until(() => findTranscript([join(home.dir, ".claude-b")], conversation), "b to be given the conversation");
  await say(second, "/resume");
  await second.sees(/❯ groceries/);
  await second.press("Enter");
  await second.sees("a answers #one");
  await converse(second, "#two", "b answers #one #two");
  await second.close();

  const third = await open(["run", "--project", "client", "#three"]);
  await isAnswered(third, "a answers #three");
  const refused = await home.cli(["run", "-p", "--resume", (await sessions())[0].conversation, "#four"]);
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining("run --project client --resume")]);
});

test("rule 13: a move keeps the directories that the user added or went to, and asks about none of them again", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const dirs = ["flagged", "typed", "settled"].map((name) => dirname(home.write(`${name}/file`, "")));
  home.write("work/style.md", "Be terse.");
  const elsewhere = dirname(home.write("elsewhere/file", ""));
  home.write("flagged/.claude/skills/juggle/SKILL.md", "---\ndescription: Juggles clubs\n---\nJuggle.");
  home.write(".claude-a/settings.json", { permissions: { additionalDirectories: [dirs[2]] } });
  home.write(".claude-b/settings.json", { statusLine: { type: "command", command: "cat > ~/new; mv ~/new ~/status" } });
  const terminal = await open(["run", "--add-dir", "../flagged/", "--append-system-prompt-file", "style.md"]);
  // A dialog that has just opened answers Enter by starting over.
  const agreeUntil = (outcome: string) => {
    const step = async () => {
      const screen = await terminal.screen();
      if (/❯ No, /.test(screen)) await terminal.press("Down");
      else if (/❯ (1\. )?Yes, /.test(screen)) await terminal.press("Enter");
      return screen.includes(outcome);
    };
    return until(step, outcome, undefined, 700);
  };
  await agreeUntil(" a · ");
  await say(terminal, `/add-dir ${dirs[1]}`);
  await agreeUntil("Added /");
  await say(terminal, `/cd ${elsewhere}`);
  await agreeUntil("Moved to /");
  await converse(terminal, "#one", "a answers #one");
  await terminal.sees("5h 10%");
  api.account("a").exhaust();
  await converse(terminal, "#two", "b answers #one #two");
  await isOn(terminal, "b");
  expect(JSON.parse(readFileSync(join(home.dir, "status"), "utf8")).workspace).toMatchObject({
    project_dir: elsewhere,
    added_dirs: dirs.slice(0, 2),
  });
  expect(JSON.stringify(turnsWith(api, "#two").at(-1)!.body.system)).toContain("Be terse.");
  await terminal.type("/jug");
  await terminal.sees("Juggles clubs");
});

test("with all hooks disabled, a limit still moves the session", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  for (const id of ["a", "b"]) home.write(`.claude-${id}/settings.json`, { disableAllHooks: true });
  exhaustAtTurn(api, "a");
  await isAnswered(await open(["run", "#one"]), "b answers #one");
  expect(trailOf(api, "#one")).toEqual(["a:429", "b:200"]);
});

test("resizes and signals pass through, and a hook that cannot reach us harms nothing", async () => {
  const { home, open } = await pooledWorld(["a"]);
  const terminal = await open(["run"]);
  await isOn(terminal, "a");
  await terminal.resize(70, 30);
  await terminal.sees(/^─{70}$/m);
  const claude = await claudeOf(terminal);
  rmSync(join(/--plugin-dir (\S+)/.exec(claude.command)![1], "..", "socket"));
  await converse(terminal, "#one", "a answers #one");
  expect(await terminal.screen()).not.toMatch(/error/i);
  process.kill(await terminal.pid(), "SIGTERM");
  expect(await terminal.exitCode()).toBe(143);
  expect(await isRunning(home, claude.pid)).toBe(false);
});

test("rule 13: -c finds another account's conversation, and a setup token goes on with the same model", async () => {
  const { api, home, open, accounts, configure } = await pooledWorld(["a", "b"]);
  configure({ accounts: [...accounts, home.tokenLogin("t")], pool: { accounts: ["b", "t", "a"] } });
  const first = await open(["run", "--account", "a", "#one"]);
  await isAnswered(first, "a answers #one");
  await first.close();
  exhaustAtTurn(api, "b");
  await isAnswered(await open(["run", "-c", "#two"]), "t answers #one #two");
  expect(trailOf(api, "#two")).toEqual(["b:429", "t:200"]);
  expect(new Set(turnsWith(api, "#one").map(({ model }) => model)).size).toBe(1);
});
