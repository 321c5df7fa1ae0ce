import { cpSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../support/home.ts";
import { converse, isAnswered, isOn, say } from "../../support/session.ts";
import { Terminal } from "../../support/tmux.ts";
import { pooledWorld } from "../world.ts";

test("several terminals mirror and control one session, across a move, until they detach or it ends", async () => {
  const { api, home, open } = await pooledWorld(["a", "b"]);
  const owner = await open(["run", "--attachable", "#one"]);
  await isAnswered(owner, "a answers #one");
  const store = home.store();
  const [{ socket, id }] = store.sessions.recent(Date.now());
  store.database.close();
  expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  expect((await home.cli(["sessions"])).stdout).toContain(`multi-clawd attach ${id}`);

  const guest = await open(["attach"], { columns: 90, rows: 30 });
  const watcher = await open(["attach", id, "--read-only"]);
  for (const terminal of [guest, watcher]) await terminal.sees("a answers #one");
  await owner.sees(/^─{90}$/m);
  await watcher.type("#unheard");
  api.account("a").exhaust();
  await converse(guest, "#two", "b answers #one #two");
  for (const terminal of [owner, watcher]) await isAnswered(terminal, "b answers #one #two");
  await isOn(guest, "b");

  await guest.press("C-\\");
  expect(await guest.exitCode()).toBe(0);
  await guest.sees(`Detached. Session ${id} goes on.`);
  await owner.sees(/^─{120}$/m);
  await say(owner, "/exit");
  expect(await owner.exitCode()).toBe(0);
  await watcher.sees("The session has ended.");
});

test("a copy that was built on another system says how to get an attachable session", async () => {
  const { home } = await pooledWorld(["a"]);
  const filter = (path: string) => !path.includes("node-pty-");
  for (const name of ["dist", "package.json"])
    cpSync(join(ROOT, name), join(home.dir, "copy", name), { recursive: true, filter });
  const terminal = await Terminal.open(home, [
    process.execPath,
    join(home.dir, "copy/dist/multi-clawd.js"),
    "run",
    "--attachable",
  ]);
  onTestFinished(() => terminal.close());
  expect(await terminal.exitCode()).toBe(1);
  await terminal.sees(/not built on \w+-\w+.*next: multi-clawd update --from/s);
});
