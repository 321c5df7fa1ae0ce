import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { expect, test } from "vitest";
import { SYNC_KINDS } from "../../schemas/config/sync.ts";
import { SyncReport } from "../../schemas/output/sync.ts";
import { editJson } from "../../src/claude/edit-json.ts";
import { checkConfig } from "../../src/config/check.ts";
import { type SyncOptions, sync } from "../../src/terminal/sync/index.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";
import { pooledWorld } from "./world.ts";

const SECRET = "planted-mcp-secret";
const described = (text: string) => `---\nname: ${text}\ndescription: ${text}\n---\n${text}\n`;

function accounts(ids = ["a", "b", "c"]) {
  const home = scratchHome();
  const block: any = {
    accounts: ids.map((id) => home.login(id)),
    pool: { accounts: ids },
    sync: { kinds: SYNC_KINDS },
  };
  const path = (id: string, name: string) => join(home.dir, `.claude-${id}`, name);
  const profile = (id: string) => JSON.parse(readFileSync(path(id, ".claude.json"), "utf8"));
  const server = (id: string, name: string, key?: string, dir?: string) =>
    editJson(path(id, ".claude.json"), () => [
      {
        path: [...(dir ? ["projects", dir] : []), "mcpServers", name],
        value: key && { command: "true", env: { key } },
      },
    ]);
  const report = (options?: SyncOptions) => sync(checkConfig(block, home.paths).config, options);
  const run = async (options?: SyncOptions) =>
    (await report(options)).changes.map(({ account, action, name }) => `${account} ${action} ${name}`);
  return { home, block, path, profile, server, report, run };
}

test("the real claude in a second account loads every kind from the first, and keeps its own login (rule 2)", async () => {
  const { api, home } = await scratchWorld();
  const logins = [home.login("a", { folder: ".claude" }), home.login("b")];
  home.configure({ accounts: logins, pool: { accounts: ["a", "b"] } });
  for (const file of ["skills/my-skill/SKILL.md", "agents/my-agent.md", "commands/my-command.md"])
    home.write(`.claude/${file}`, described(/my-\w+/.exec(file)![0]));
  home.write(".claude/rules/style.md", "A shared rule.");
  home.write(".claude/CLAUDE.md", "A shared memory.");
  const plugins = [{ name: "kit", source: "./kit" }];
  home.write("market/.claude-plugin/marketplace.json", { name: "market", owner: { name: "me" }, plugins });
  home.write("market/kit/.claude-plugin/plugin.json", { name: "kit", version: "1.0.0" });
  home.write("market/kit/skills/tool/SKILL.md", described("tool"));
  await home.run("claude", ["plugin", "marketplace", "add", join(home.dir, "market")]);
  await home.run("claude", ["plugin", "install", "kit@market"]);
  await home.run("claude", ["mcp", "add", "-s", "user", "everywhere", "-e", `KEY=${SECRET}`, "--", "true"]);
  await home.run("claude", ["mcp", "add", "here", "--", "true"]);

  const before = readdirSync(logins[1].configDir!);
  const dry = await home.cli(["sync", "--dry-run"]);
  expect(dry.stdout).toMatch(/b +skills +my-skill +added from a/);
  expect(readdirSync(logins[1].configDir!)).toEqual(before);
  const done = await home.cli(["sync", "--json"]);
  expect([...Value.Errors(SyncReport, JSON.parse(String(done.stdout)))]).toEqual([]);
  expect([dry.stdout, done.stdout, readFileSync(home.paths.configFile)].join()).not.toContain(SECRET);

  const env = { CLAUDE_CONFIG_DIR: logins[1].configDir };
  const { stdout } = await home.run("claude", ["-p", "#hi", "--output-format", "stream-json", "--verbose"], { env });
  const records = String(stdout)
    .split("\n")
    .map((line) => JSON.parse(line));
  const init = records.find(({ subtype }) => subtype === "init");
  expect(init.slash_commands).toEqual(expect.arrayContaining(["my-skill", "my-command", "kit:tool"]));
  expect(init.agents).toContain("my-agent");
  expect(init.mcp_servers.map(({ name }: any) => name).sort()).toEqual(["everywhere", "here"]);
  expect(JSON.stringify(api.requests[0].body)).toMatch(/A shared memory.*A shared rule/);
  expect(api.trail("#hi")).toEqual(["b:200"]);
  expect((await home.cli(["sync"])).stdout).toMatch(/^In step/);
});

test("a conversation that moves finds on the next account what was added since the last sync", async () => {
  const { api, home } = await pooledWorld(["a", "b"], { sync: { kinds: ["rules"] } });
  home.write(".claude-a/rules/late.md", "A rule made after the sync.");
  api.account("a").exhaust();
  expect((await home.cli(["run", "-p", "#hi"])).stdout).toBe("b answers #hi");
  expect(existsSync(join(home.dir, ".claude-b/rules/late.md"))).toBe(true);
  expect(JSON.stringify(api.requests.at(-1)?.body)).toContain("A rule made after the sync.");
});

test("a change or a removal at the origin follows, and a second run does nothing", async () => {
  const { home, path, profile, server, run } = accounts(["a", "b"]);
  home.write(".claude-b/skills/x/SKILL.md", "x");
  await server("a", "db", "one");
  expect(await run()).toEqual(["a added x", "b added db"]);
  expect(await run()).toEqual([]);
  await server("a", "db", "two");
  expect(await run()).toEqual(["b updated db"]);
  expect(profile("b").mcpServers.db.env.key).toBe("two");
  await server("a", "db");
  rmSync(path("b", "skills/x"), { recursive: true });
  expect(await run()).toEqual(["a withdrawn x", "b withdrawn db"]);
  expect([readdirSync(path("a", "skills")), profile("b").mcpServers]).toEqual([[], {}]);
});

test("what the user has, changed or removed in an account stays so (rule 22)", async () => {
  const { home, block, path, profile, server, run } = accounts(["a", "b"]);
  for (const id of ["a", "b"]) home.write(`.claude-${id}/CLAUDE.md`, id);
  home.write(".claude-a/agents/x.md", "x");
  await server("a", "db", "one");
  await run();
  await server("b", "db", "mine");
  rmSync(path("b", "agents/x.md"));
  expect(await run()).toEqual(["a own CLAUDE.md", "a own db", "b declined x.md", "b own CLAUDE.md", "b own db"]);
  expect(await run({ restore: true })).toContain("b added x.md");
  block.sync.kinds = [];
  expect(await run()).toEqual(["b withdrawn x.md"]);
  expect([readFileSync(path("b", "CLAUDE.md"), "utf8"), profile("b").mcpServers.db.env.key]).toEqual(["b", "mine"]);
  expect(lstatSync(path("a", "agents/x.md")).isFile()).toBe(true);
});

test("nothing crosses a project's edge, even through an account that both sides have (rule 16)", async () => {
  const { block, server, run } = accounts(["a", "b", "c", "d"]);
  block.pool.accounts = ["a", "b"];
  block.projects = [{ name: "acme", dirs: [], accounts: ["b", "c"], shared: true }];
  for (const id of ["a", "b", "c", "d"]) await server(id, `of-${id}`, id);
  expect(await run()).toEqual(["a added of-b", "c added of-b"]);
  expect(await run()).toEqual([]);
});

test("an account that joins a project gives back the pool's things, but for the kinds that it inherits", async () => {
  const { home, block, path, server, run } = accounts(["a", "b"]);
  home.write(".claude-a/rules/x.md", "x");
  await server("a", "db", SECRET);
  await run();
  home.write(".claude-b/rules/client.md", "x");
  block.projects = [{ name: "acme", dirs: [], accounts: ["b"], inherit: ["rules"] }];
  expect(await run()).toEqual(["b withdrawn db"]);
  const files = readdirSync(path("b", ""), { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => readFileSync(path("b", name))).join()).not.toContain(SECRET);
});

test("a directory's own server goes only to the accounts that work there", async () => {
  const { block, server, run } = accounts(["a", "b", "c"]);
  block.projects = [{ name: "acme", dirs: ["/acme"], accounts: ["c"] }];
  await server("a", "client", "x", "/acme/app");
  await server("a", "mine", "x", "/mine");
  expect(await run()).toEqual(["b added mine in /mine"]);
});

test("a broken file is named and left alone, and withdraws nothing from the others", async () => {
  const { home, path, server, report, run } = accounts();
  await server("a", "db", "one");
  await run();
  home.write(".claude-a/.claude.json", "{");
  home.write(".claude-a/commands/x.md", "x");
  const { changes, faults } = await report();
  expect(changes.map(({ action, name }) => `${action} ${name}`)).toEqual(["added x.md", "added x.md"]);
  expect(faults).toEqual([expect.stringContaining(path("a", ".claude.json"))]);
});

test("five syncs at once leave what one would, and what claude.ai gave one account stays there", async () => {
  const { home, block, path, server, report, run } = accounts(["a", "b"]);
  home.write(".claude-a/skills/x/SKILL.md", "x");
  home.write(".claude-a/skills/synced/org/SKILL.md", "x");
  await server("a", "db", "one");
  const reports = await Promise.all(Array.from({ length: 5 }, () => report()));
  expect(reports.flatMap(({ faults }) => faults)).toEqual([]);
  expect(existsSync(path("b", "skills/synced"))).toBe(false);
  block.sync.kinds = [];
  expect(await run()).toEqual(["b withdrawn x", "b withdrawn db"]);
});
