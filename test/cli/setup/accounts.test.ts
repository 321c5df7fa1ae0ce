import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tokenOf } from "../../support/api/index.ts";
import type { Home } from "../../support/home.ts";
import { scratchHome } from "../../support/scratch.ts";
import { blockOf, configText, hostOf, ok } from "./world.ts";

function storeOf(home: Home) {
  const store = home.store();
  onTestFinished(() => store.database.close());
  return store;
}

const REFUSAL = { kind: "refusal", at: Date.now(), window: "five_hour" } as const;

function pooled(host: object = {}) {
  const home = scratchHome();
  const accounts = [home.login("claw1"), home.tokenLogin("claw2"), home.login("client")];
  const projects = [{ name: "p", dirs: [home.work], accounts: ["client", "claw2"], shared: true }];
  home.configure({ accounts, pool: { accounts: ["claw1", "claw2"] }, projects }, host);
  return home;
}

test("add takes the next free id and a new private folder, never one that a removed account left", async () => {
  const home = scratchHome();
  expect(await ok(home, "add")).toContain("multi-clawd login claw1");
  expect(statSync(join(home.dir, ".claude-claw1")).mode & 0o777).toBe(0o700);
  home.login("claw1");
  await ok(home, "remove", "1");
  expect(existsSync(join(home.dir, ".claude-claw1", ".credentials.json"))).toBe(true);
  await ok(home, "add");
  await ok(home, "add", "solo", "--token-ref", "file:vault:/a:b", "--no-pool");
  expect(blockOf(home)).toEqual({
    accounts: [
      { id: "claw1", configDir: "~/.claude-claw1-2" },
      { id: "solo", oauthTokenRef: { source: "file", provider: "vault", id: "/a:b" } },
    ],
    pool: { id: "clawd", strategy: "adaptive", accounts: ["claw1"] },
  });
});

test("a wrong call exits with 2, names the cause, quotes no token and writes nothing (rule 21)", async () => {
  const home = pooled({
    models: { providers: { ollama: { baseUrl: "http://127.0.0.1:9" } } },
    agents: { defaults: { model: "openai/gpt-6" } },
  });
  const before = configText(home);
  const calls: [string[], RegExp][] = [
    [["add", "claw1"], /already taken/],
    [["add", "Bad Id"], /lower-case/],
    [["add", "ollama"], /already a provider/],
    [["add", "--config-dir", "~/.claude-client/"], /already account client/],
    [["add", "--config-dir", "~/.claude"], /--native/],
    [["add", "--token-file", tokenOf("x")], /a token, where a path belongs/],
    [["add", "--token-file", home.write("key", "sk-ant-api03-madeup")], /an API key/],
    [["add", "--token-file", home.write(".env", `TOKEN=${tokenOf("x")}`)], /not one setup token/],
    [["add", "--config-dir", "~"], /native login's .claude.json/],
    [["rename", "claw1", "openai"], /already a provider/],
    [["setup", "--yes", "--model", "openai/gpt-6"], /runs Claude models/],
    [["add", "--token-ref", tokenOf("x")], /source:provider:id/],
    [["rename", "claw1", "clawd"], /taken/],
    [["rename", "claw1", "anthropic"], /taken/],
    [["reorder", "client"], /not in the pool/],
  ];
  for (const [args, cause] of calls) {
    const { exitCode, all } = await home.cli(args, { all: true });
    expect([args, exitCode, all]).toEqual([args, 2, expect.stringMatching(cause)]);
    expect(all).not.toContain("madeup");
  }
  expect(configText(home)).toBe(before);
});

test("rename carries the pool, projects, model refs, transcripts and stored rows along", async () => {
  const model = { primary: "claw2/opus", fallbacks: ["claw1/opus"] };
  const models = { "claw2/opus": { alias: "two", agentRuntime: { id: "claw2" } } };
  const home = pooled({
    agents: { defaults: { model, models, modelPolicy: { allow: ["claw2/*"] } } },
    hooks: { gmail: { model: "claw2/haiku" } },
  });
  const store = storeOf(home);
  store.facts.record("claw2", [REFUSAL]);
  store.seats.set({ conversation: "c", model: "m", account: "claw2", origin: "gateway", since: 1, lastAt: Date.now() });

  await ok(home, "rename", "claw2", "claw7", "--dry-run");
  expect([...store.facts.evidence().keys()]).toEqual(["claw2"]);
  await ok(home, "rename", "claw2", "claw7");
  expect(configText(home).match(/.*claw2.*/g)).toEqual([
    expect.stringContaining("claw2.token"),
    expect.stringContaining('"configDir": "~/.openclaw/state/multi-clawd/accounts/claw2"'),
  ]);
  expect(hostOf(home).agents.defaults).toEqual(
    JSON.parse(JSON.stringify({ model, models, modelPolicy: { allow: ["claw2/*"] } }).replaceAll("claw2", "claw7")),
  );
  expect(blockOf(home)).toMatchObject({
    pool: { accounts: ["claw1", "claw7"] },
    projects: [{ accounts: ["client", "claw7"] }],
  });
  expect(store.facts.evidence().get("claw7")?.refusals).toEqual([REFUSAL]);
  expect(store.seats.get("c", "m")?.account).toBe("claw7");
});

test("remove sends a member's refs to the pool, but not those of an account outside it (rule 16)", async () => {
  const model = { primary: "clawd/opus", fallbacks: ["claw2/opus", "claw2/sonnet"] };
  const home = pooled({ agents: { defaults: { model }, entries: { acme: { model: "client/opus" } } } });
  const store = storeOf(home);
  store.facts.record("claw2", [REFUSAL]);
  await ok(home, "remove", "claw2");
  expect(hostOf(home).agents.defaults.model).toEqual({ primary: "clawd/opus", fallbacks: ["clawd/sonnet"] });
  expect(store.facts.evidence().has("claw2")).toBe(false);

  expect((await home.cli(["remove", "client"])).stderr).toMatch(/still named at agents.entries.acme.model.*--refs-to/s);
  expect(await ok(home, "remove", "client", "--refs-to", "claw1")).toContain("project p has no account left");
  expect(hostOf(home).agents.entries.acme.model).toBe("claw1/opus");
});

test("disable and then enable leave the file as it was, and reorder moves a member up", async () => {
  const home = pooled();
  const before = configText(home);
  expect(await ok(home, "disable", "1", "claw2")).toContain("Every account of the pool is disabled");
  expect(blockOf(home).accounts.map(({ enabled }: any) => enabled)).toEqual([false, false, undefined]);
  await ok(home, "enable", "claw1@", "2");
  expect(configText(home)).toBe(before);
  await ok(home, "reorder", "claw2");
  expect(blockOf(home).pool.accounts).toEqual(["claw2", "claw1"]);
});

test("a folder that drifts is skipped until it is accepted, and reset does not accept it (rule 18)", async () => {
  const home = scratchHome();
  for (const id of ["a", "b"]) await ok(home, "add", id, "--config-dir", home.login(id).configDir!);
  const store = storeOf(home);
  const next = async () => /signed in as someone else/.test(await ok(home, "explain"));
  home.login("a", { organization: "another" });
  expect(await next()).toBe(true);

  store.facts.record("a", [REFUSAL]);
  await ok(home, "reset");
  expect(store.facts.evidence().get("a")?.refusals).toEqual([]);
  await ok(home, "accept", "a", "--dry-run");
  expect(await next()).toBe(true);

  store.facts.record("a", [REFUSAL]);
  expect(await ok(home, "accept", "a")).toContain("now pinned to a@example.com (another, max)");
  expect([await next(), store.facts.evidence().get("a")?.refusals]).toEqual([false, []]);
});

test("commands that edit at the same moment all take effect (rule 22)", async () => {
  const home = scratchHome();
  await Promise.all(Array.from({ length: 6 }, () => ok(home, "add")));
  expect(blockOf(home).pool.accounts).toEqual([1, 2, 3, 4, 5, 6].map((count) => `claw${count}`));
});

test("an account with a fault in its entry is refused with that fault, and can be removed", async () => {
  const home = scratchHome();
  home.configure({ accounts: [{ id: "a", native: true, reserve: "0.2" }] });
  expect((await home.cli(["disable", "a"])).stderr).toMatch(/^error: .*accounts\[0\].reserve must be a fraction/);
  await ok(home, "remove", "a");
  expect(blockOf(home).accounts).toEqual([]);
});
