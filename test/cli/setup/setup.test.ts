// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are OpenClaw's variables
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { tokenOf } from "../../support/api/index.ts";
import { scratchHome } from "../../support/scratch.ts";
import { blockOf, configText, hostOf, ok, script, withoutOpenClaw, withPluginInstalled } from "./world.ts";

function homeWith(host: object | string) {
  const home = scratchHome();
  home.login("me", { folder: ".claude" });
  home.login("second");
  home.write(".openclaw/openclaw.json", host);
  withPluginInstalled(home);
  return home;
}

test("setup finds every kind of login, and pools none without a yes (rule 16)", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  home.login("me", { folder: ".claude" });
  home.login("second");
  home.login("acme", { folder: ".claude-clients/acme co" });
  home.write(".claude-notes/readme", "no login here");
  home.write(".claude-pool/accounts.json", { version: 1, accounts: [{ name: "spare", token: tokenOf("spare") }] });

  const refused = await home.cli(["setup", "--yes"]);
  expect(refused.exitCode).toBe(2);
  expect(String(refused.stdout).match(/not pooled/g)).toHaveLength(4);
  expect(await ok(home, "setup", "--found", "--dry-run")).toMatch(/team's or a client's seat.*Dry run/s);
  expect(existsSync(home.paths.openclawDir)).toBe(false);

  expect(await ok(home, "setup", "--yes", "--found")).toContain("for terminal use");
  const accounts = [
    { id: "claw1", native: true },
    { id: "claw2", label: "second", configDir: "~/.claude-second" },
    { id: "claw3", label: "acme co", configDir: "~/.claude-clients/acme co" },
    { id: "claw4", label: "spare", oauthTokenFile: "~/.openclaw/state/multi-clawd/secrets/claw4.token" },
  ];
  const pool = { id: "clawd", strategy: "adaptive", accounts: accounts.map(({ id }) => id) };
  expect(hostOf(home)).toEqual({ plugins: { entries: { "multi-clawd": { config: { accounts, pool } } } } });
});

test("claude-pool's usable tokens are copied once, each to a private file, and never shown (rule 21)", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  home.configure({ accounts: [home.tokenLogin("known")] });
  const accounts = [
    { name: "work", email: "w@example.com", token: tokenOf("work"), enabled: true, dead: false, pausedUntil: 0 },
    { name: "off", token: tokenOf("off"), enabled: false },
    { name: "expired", token: tokenOf("expired"), dead: true },
    { name: "later", token: null },
    { name: "key", token: "sk-ant-api03-madeup" },
    { name: "ours already", token: tokenOf("known") },
    { name: "work again", token: tokenOf("work") },
    { name: "../home", token: tokenOf("home") },
  ];
  const text = `\ufeff${JSON.stringify({ version: 1, accounts }, null, 2).replaceAll("\n", "\r\n")}`;
  const file = home.write("else where/accounts.json", text.slice(0, text.indexOf(tokenOf("off"))));
  home.env.CLAUDE_POOL_HOME = join(home.dir, "else where");
  const broken = await home.cli(["setup", "--yes", "--found"], { all: true });
  expect(broken.all).toMatch(/accounts.json cannot be read/);

  home.write("else where/accounts.json", text);
  const shown = await ok(home, "setup", "--yes", "--found");
  expect(shown).toMatch(/off is switched off.*expired needs a login.*later needs a login.*key holds no setup token/s);
  expect(broken.all + shown + configText(home)).not.toContain("madeup");
  expect(blockOf(home).accounts.map(({ label }: any) => label)).toEqual([undefined, "work", "../home"]);
  const copies = readdirSync(home.paths.secretsDir).map((name) => join(home.paths.secretsDir, name));
  expect(copies.map((copy) => [basename(copy), readFileSync(copy, "utf8"), statSync(copy).mode & 0o777])).toEqual([
    ["claw1.token", `${tokenOf("work")}\n`, 0o600],
    ["claw2.token", `${tokenOf("home")}\n`, 0o600],
  ]);
  expect(readFileSync(file, "utf8")).toBe(text);

  await home.cli(["login", "claw2", "--token-stdin"], { input: tokenOf("newer") });
  expect(await ok(home, "setup", "--yes", "--found")).toContain("already set up");
});

test("without a terminal, setup names the flag instead of waiting", async () => {
  expect(await scratchHome().cli(["setup"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--yes") });
});

test("the same flags a second time change nothing (rule 22)", async () => {
  const home = homeWith({});
  const args = ["setup", "--yes", "--native", "--new", "1", "--token-ref", "env:T", "--paid-overage", "last-resort"];
  expect(await ok(home, ...args)).toContain("multi-clawd login claw3");
  expect(blockOf(home).pool).toMatchObject({ accounts: ["claw1", "claw2", "claw3"], paidOverage: "last-resort" });
  const { ino } = statSync(home.paths.configFile);
  expect(await ok(home, ...args)).toContain("already set up");
  expect(statSync(home.paths.configFile).ino).toBe(ino);
});

test.each([
  [undefined, ["clawd/claude-opus-5", "claude-cli/claude-opus-5"]],
  ["copilot/claude-opus-4.8", ["clawd/claude-opus-4-8", "copilot/claude-opus-4.8", "claude-cli/claude-opus-4-8"]],
  ["claude-cli/claude-fable-5", ["clawd/claude-fable-5", "claude-cli/claude-fable-5"]],
  [
    { primary: "openai/gpt-6", fallbacks: ["claw2/claude-opus-4-8", "claude-cli/claude-sonnet-5"] },
    ["clawd/claude-opus-4-8", "openai/gpt-6", "clawd/claude-sonnet-5", "claude-cli/claude-opus-4-8"],
  ],
])("the pool goes first in the chain %j, and claude-cli last", async (model, [primary, ...fallbacks]) => {
  const home = homeWith({ agents: { defaults: { model } } });
  await ok(home, "setup", "--yes", "--found");
  expect(hostOf(home).agents.defaults).toEqual({
    model: { primary, fallbacks },
    // Without the empty policy, the one key of `models` would become the allowlist.
    modelPolicy: {},
    models: { "clawd/*": { agentRuntime: { id: "clawd" } } },
  });
});

test("a native login that was kept out of the pool is not brought into the chain (rule 16)", async () => {
  const home = homeWith({});
  expect(await ok(home, "setup", "--yes", "--config-dir", "~/.claude-second")).toContain("no last resort");
  expect(hostOf(home).agents.defaults.model).toBe("clawd/claude-opus-5");

  const apart = homeWith({ agents: { defaults: { model: "claude-cli/claude-opus-5" } } });
  await ok(apart, "add", "--native", "--no-pool");
  await ok(apart, "setup", "--yes", "--found");
  expect(hostOf(apart).agents.defaults.model).toBe("clawd/claude-opus-5");
});

test("the last resort follows its flag on a later run, and leaves the chain when the native login leaves the pool", async () => {
  const home = homeWith({ agents: { defaults: { model: "openai/gpt-6" } } });
  const fallbacksAfter = (...args: string[]) =>
    ok(home, ...args).then(() => hostOf(home).agents.defaults.model.fallbacks);
  const [without, withIt] = [["openai/gpt-6"], ["openai/gpt-6", "claude-cli/claude-opus-5"]];
  expect(await fallbacksAfter("setup", "--yes", "--found")).toEqual(withIt);
  expect(await ok(home, "disable", "claw1", "--dry-run")).toContain("still bills the native login");
  expect(await fallbacksAfter("setup", "--yes", "--no-last-resort")).toEqual(without);
  expect(await fallbacksAfter("setup", "--yes", "--last-resort")).toEqual(withIt);
  const text = configText(home);
  expect(await fallbacksAfter("remove", "claw1")).toEqual(without);
  home.write(".openclaw/openclaw.json", text);
  expect(await fallbacksAfter("project", "create", "acme", "claw1", "--dir", home.work)).toEqual(without);
});

test("a no to OpenClaw, or to the chain, still stands on the next run", async () => {
  for (const no of ["--no-openclaw", "--no-chain"]) {
    const home = homeWith({ agents: { defaults: { model: "openai/gpt-6" } } });
    await ok(home, "setup", "--yes", "--found", no);
    expect(await ok(home, "setup", "--yes")).toContain("already set up");
    expect(hostOf(home).agents.defaults.model).toBe("openai/gpt-6");
  }
});

test("a mistyped key gets its place and the nearest key, and nothing is written", async () => {
  const home = homeWith({});
  home.configure({ acounts: [] });
  const before = configText(home);
  for (const args of [["setup", "--yes", "--found"], ["add"]]) {
    const { exitCode, stderr } = await home.cli(args);
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringContaining("acounts is not a known key; did you mean accounts?"),
    ]);
  }
  expect(configText(home)).toBe(before);
});

test("when the host refuses the plugin, its reason is shown and the config stays", async () => {
  const home = scratchHome();
  home.write(".openclaw/openclaw.json", "{}");
  script(home, "openclaw", "echo blocked by installPolicy >&2; exit 1");
  const { exitCode, stderr } = await home.cli(["setup", "--yes", "--new", "1"]);
  expect([exitCode, stderr, configText(home)]).toEqual([1, expect.stringContaining("blocked by installPolicy"), "{}"]);
});

const MINE = `// my gateway
{
  gateway: { auth: { token: "planted-gateway-secret" } },
  plugins: {
    allow: ["anthropic"],
  },
  agents: {
    defaults: {
      model: "claude-cli/\${MODEL}", // the best one
      modelPolicy: { allow: ["claude-cli/*"] },
    },
  },
}
`;

test("uninstall puts back the very file that setup found, and keeps the logins (rules 21, 22)", async () => {
  const home = homeWith(MINE);
  home.write(".openclaw/.env", "MODEL=claude-fable-5\n");
  script(home, "openclaw", 'echo "$@" >> "$HOME/calls"');
  const said = await ok(home, "setup", "--yes", "--found", "--restart");
  await ok(home, "rename", "claw2", "work");
  expect(hostOf(home)).toMatchObject({
    plugins: { allow: ["anthropic", "multi-clawd"] },
    agents: {
      defaults: { model: { primary: "clawd/claude-fable-5" }, modelPolicy: { allow: ["claude-cli/*", "clawd/*"] } },
    },
    models: { providers: { work: {} } },
  });

  expect((await home.cli(["uninstall"])).exitCode).toBe(2);
  expect(said + (await ok(home, "uninstall", "--yes"))).not.toContain("planted");
  expect(configText(home)).toBe(MINE);
  expect(readFileSync(join(home.dir, "calls"), "utf8")).toBe(
    "gateway restart\nplugins uninstall multi-clawd --force\n",
  );
  expect(existsSync(join(home.dir, ".claude-second", ".credentials.json"))).toBe(true);
});

test("uninstall turns a chain that the user has changed into one that needs no plugin", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  const model = {
    primary: "clawd/claude-opus-5",
    fallbacks: ["claw1/claude-opus-5", "faulty/claude-opus-5", "openai/gpt-6"],
  };
  const models = { "clawd/*": { agentRuntime: { id: "clawd" } }, "clawd/claude-sonnet-5": { alias: "quick" } };
  home.configure(
    { accounts: [home.login("claw1"), { id: "faulty", configDir: 5 }], pool: { accounts: ["claw1"] } },
    { agents: { defaults: { model, models, heartbeat: { model: "quick" } }, entries: { b: { model: "CLAW1/x" } } } },
  );
  expect(await ok(home, "uninstall", "--yes")).toContain("plain `claude` is not signed in");
  expect(hostOf(home).agents).toEqual({
    defaults: {
      model: { primary: "claude-cli/claude-opus-5", fallbacks: ["openai/gpt-6"] },
      models: { "claude-cli/claude-sonnet-5": { alias: "quick" } },
      heartbeat: { model: "quick" },
    },
    entries: { b: { model: "claude-cli/x" } },
  });
});

test("after a no to OpenClaw, its own chain is no fault, and nothing points it at the pool", async () => {
  const home = scratchHome();
  home.login("me", { folder: ".claude" });
  home.write(".openclaw/openclaw.json", { agents: { defaults: { model: "claude-cli/claude-opus-5" } } });
  script(home, "openclaw", "echo 2026.9.6");
  await ok(home, "setup", "--yes", "--found", "--no-openclaw");
  const before = configText(home);
  expect(await ok(home, "doctor")).toContain("serve the terminal only");
  expect([(await home.cli(["chain", "--fix"])).stderr, configText(home)]).toEqual([
    expect.stringContaining("setup --openclaw"),
    before,
  ]);
});

test("an install that leaves no plugin stops setup, and a restart that fails does not", async () => {
  const home = scratchHome();
  home.login("me", { folder: ".claude" });
  home.write(".openclaw/openclaw.json", "{}");
  script(home, "openclaw", '[ "$1" = plugins ] || { echo not a service; exit 1; }');
  const { stderr } = await home.cli(["setup", "--yes", "--found"]);
  expect([stderr, configText(home)]).toEqual([expect.stringContaining("the plugin is not in"), "{}"]);

  withPluginInstalled(home);
  expect(await home.cli(["setup", "--yes", "--found", "--restart"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^warning: .*not a service.*the way that you started it/s),
  });
});
