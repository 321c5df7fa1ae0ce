import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchHome } from "../support/scratch.ts";
import { withoutOpenClaw } from "./setup/world.ts";

const ODD = 'it\'s "$(touch ran)" \x1b]0;title\x07\x9b2J\u202e';

test("quotes, $() and escape codes in labels, paths, identities and keys stay text", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  const accounts = [
    { ...home.login("a", { folder: ODD, person: ODD }), label: ODD, [ODD]: 1 },
    { id: "b", oauthTokenFile: home.write(`${ODD}.token`, "") },
  ];
  const projects = [{ name: "p", dirs: [join(home.work, ODD)], accounts: ["a"], shared: true }];
  const host = { agents: { defaults: { model: `clawd/claude-${ODD}` }, entries: { [ODD]: { model: "b/opus" } } } };
  home.configure({ accounts, projects, pool: { accounts: ["a", "b"] } }, host);
  const lines = [
    "list",
    "status a",
    "status b",
    "explain",
    "chain",
    "doctor",
    "config show",
    "config get accounts.a.label",
  ];
  const edits = ["accept a", "login a", "rename b c", "remove b", "chain --fix", "uninstall"];
  for (const line of [...lines, ...edits.map((edit) => `${edit} --dry-run`)]) {
    const all = String((await home.cli(line.split(" "), { all: true })).all);
    expect(all, line).toContain("$(touch ran)");
    expect(all.replaceAll("\n", ""), line).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("a command that doctor gives acts on the very path, whatever is in it", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  const folder = join(home.dir, 'it\'s "$(touch ran)" `x`');
  mkdirSync(folder);
  await home.run("chmod", ["777", folder]);
  home.configure({ accounts: [{ id: "a", configDir: folder }] });
  const fixes = async () => String((await home.cli(["doctor"])).stdout).match(/(?<=fix: )chmod.*/g) ?? [];
  const [fix = "false"] = await fixes();
  expect((await home.run("sh", ["-c", fix])).exitCode).toBe(0);
  expect([await fixes(), existsSync(join(home.work, "ran"))]).toEqual([[], false]);
});
