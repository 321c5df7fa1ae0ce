import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DoctorReport, type Result } from "../../../schemas/output/doctor.ts";
import { keychainService } from "../../../src/claude/keychain.ts";
import { readOverview } from "../../../src/claude/overview.ts";
import { createContext } from "../../../src/cli/context.ts";
import type { Check } from "../../../src/cli/doctor/check.ts";
import { keychainCheck } from "../../../src/cli/doctor/keychain.ts";
import { identitiesCheck, loginsCheck } from "../../../src/cli/doctor/logins.ts";
import { modesCheck } from "../../../src/cli/doctor/modes.ts";
import { overridesCheck } from "../../../src/cli/doctor/overrides.ts";
import { routingCheck } from "../../../src/cli/doctor/routing.ts";
import { FAULTS } from "../../support/api/index.ts";
import { HOST_BIN, type Home } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome, scratchWorld } from "../../support/scratch.ts";

const DAY = 86_400_000;

const lineOf = ({ level, account, message, fix }: Result) =>
  [level, account, message, fix && `→ ${fix}`].filter(Boolean).join(" ");

const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

async function run(check: Check, home: Home, env = {}, platform: NodeJS.Platform = "linux") {
  const context = createContext({ ...home.env, ...env });
  onTestFinished(() => context.store.database.close());
  const loaded = context.load();
  const overview = await readOverview(context.store, loaded.config, Date.now());
  return (await check.run({ ...context, ...loaded, overview, platform })).map(lineOf);
}

async function doctor(home: Home, args: string[] = [], env = {}) {
  const result = await home.cli(["doctor", ...args, "--json"], { env });
  const { checks } = reportOf(DoctorReport, result);
  expect(result.stdout).not.toContain("madeup");
  const lines = Object.fromEntries(checks.map(({ id, results }) => [id, results.map(lineOf)]));
  return { exitCode: result.exitCode, lines };
}

/** Leaves the real `claude` on PATH, and no OpenClaw. */
function withoutHost(home: Home): Home {
  mkdirSync(join(home.dir, "bin"));
  symlinkSync(join(HOST_BIN, "claude"), join(home.dir, "bin", "claude"));
  symlinkSync(process.execPath, join(home.dir, "bin", "node"));
  home.env.PATH = join(home.dir, "bin");
  return home;
}

const program = (home: Home, path: string, script: string) =>
  chmodSync(home.write(path, `#!/bin/sh\n${script}\n`), 0o700);

test("a sound set-up for the terminal alone passes, with no request made", async () => {
  const { api, home } = await scratchWorld();
  home.configure({ accounts: [home.login("a"), home.login("b")], pool: { accounts: ["a", "b"] } });
  const { exitCode, lines } = await doctor(withoutHost(home));
  expect(
    Object.values(lines)
      .flat()
      .filter((line) => !line.startsWith("ok")),
  ).toEqual(like(/^info OpenClaw is not on PATH/));
  expect(lines.versions).toContainEqual(expect.stringMatching(/^ok Claude Code \d+\.\d+\.\d+/));
  expect([exitCode, api.requests]).toEqual([0, []]);
});

test("a broken config gets its place, and the checks that need none still run", async () => {
  const home = withoutHost(scratchHome());
  home.write(".openclaw/openclaw.json", "{\n  agents: {,\n}");
  const { exitCode, stdout } = await home.cli(["doctor"], { env: { MULTI_CLAWD_CLAUDE: "/nowhere/claude" } });
  expect(stdout).toMatch(
    /fail .*openclaw.json cannot be read: invalid character ',' at 2:12\n +fix: multi-clawd config edit/,
  );
  expect(stdout).toContain("Claude Code is not at /nowhere/claude");
  expect(exitCode).toBe(1);
});

test("a host that is too old or has moved its backend, and a plugin that lags or is off, are named", async () => {
  const home = withoutHost(scratchHome());
  const exports = { "./plugin-sdk/core": "./dist/plugin-sdk/core.js" };
  home.write("host/package.json", { name: "openclaw", version: "2026.7.10", exports });
  home.write("host/dist/plugin-sdk/core.js", "");
  program(home, "host/openclaw", "echo OpenClaw 2026.7.10");
  symlinkSync(join(home.dir, "host/openclaw"), join(home.dir, "bin/openclaw"));
  home.write("linked/openclaw.plugin.json", { id: "multi-clawd" });
  home.write("linked/package.json", { version: "1.8.1" });
  home.write(".openclaw/openclaw.json", { plugins: { load: { paths: ["~/linked"] }, allow: ["slack"] } });
  const { lines } = await doctor(home);
  expect(lines.versions.slice(3)).toEqual(
    like(/^fail OpenClaw 2026.7.10 is too old/, /^warn Plugin 1.8.1 .* → multi-clawd update/, /off by plugins.allow/),
  );
  expect(lines["host-backend"]).toEqual(like(/^fail .* Claude backend of OpenClaw 2026.7.10: Cannot find module/));
});

test("a secret that others can read is a failure, with the command that mends it", async () => {
  const home = scratchHome();
  const token = home.tokenLogin("my token");
  chmodSync(token.oauthTokenFile, 0o644);
  home.configure({ accounts: [{ ...token, id: "t" }, home.login("a")] });
  chmodSync(join(home.dir, ".claude-a"), 0o755);
  expect(await run(modesCheck, home)).toEqual(like(/^fail .* \(mode 644\) → chmod 600 '.*\/my token.token'$/));
});

describe("what would displace a login", () => {
  test("is named by variable or file, never by value", async () => {
    const home = scratchHome();
    home.configure({ accounts: [home.login("a")] });
    home.write(".claude-a/settings.json", { env: { ANTHROPIC_API_KEY: "hush" } });
    const lines = await run(overridesCheck, home, { ANTHROPIC_AUTH_TOKEN: "hush" });
    expect(lines).toEqual(like(/^fail a .*settings.json sets ANTHROPIC_API_KEY/, /^warn ANTHROPIC_AUTH_TOKEN is set/));
    expect(lines.join()).not.toContain("hush");
  });

  test("includes the default folder named outright", async () => {
    const home = scratchHome();
    home.configure({ accounts: [{ id: "a", configDir: "~/.claude" }] });
    expect(await run(overridesCheck, home, { CLAUDE_CONFIG_DIR: `${home.dir}/.claude/` })).toEqual(
      like(/^warn a its configDir is the default folder.*native: true/, /^warn .* → unset CLAUDE_CONFIG_DIR/),
    );
  });
});

test("a doubled seat is a warning (rule 18), a drifted one a failure, and a near lapse is told", async () => {
  const home = scratchHome();
  const credential = { refreshTokenExpiresAt: Date.now() + 2 * DAY };
  home.configure({ accounts: [home.login("a", { credential }), home.login("twin", { person: "a" }), home.login("c")] });
  expect(await run(identitiesCheck, home)).toEqual(like(/^warn twin is the same seat as a \(a@example.com in a\)/));
  home.login("c", { person: "stranger" });
  expect(await run(loginsCheck, home)).toEqual(
    like(/^ok a verified/, /^warn a its login lapses in/, /^ok twin/, /^fail c signed in as stranger@.* accept c$/),
  );
});

test("on macOS, a login in both the Keychain and a file is listed, and nothing is read or moved", async () => {
  const home = scratchHome();
  const accounts = [home.login("own", { folder: ".claude" }), home.login("file"), { id: "none", configDir: "~/none" }];
  home.configure({ accounts });
  program(home, "bin/security", `echo "$*" >> "$HOME/calls"; [ "$3" = "Claude Code-credentials" ] || exit 44`);
  expect(await run(keychainCheck, home, { PATH: join(home.dir, "bin") }, "darwin")).toEqual(
    like(/^warn own has a login in both .* reads the Keychain/, /^ok file Claude Code reads \//, /^fail none/),
  );
  expect(readFileSync(join(home.dir, "calls"), "utf8")).toMatch(/^(find-generic-password -s Claude Code-[\w-]+\n){3}$/);
  expect(keychainService({ folder: "abc", login: { kind: "folder" } })).toBe("Claude Code-credentials-ba7816bf");
});

test("routing names what the host's config lacks for the pool", async () => {
  const home = scratchHome();
  const defaults = { model: "mine/opus", utilityModel: "anthropic/haiku", modelPolicy: { allow: ["openai/*"] } };
  home.configure({ accounts: [home.login("a")], pool: { id: "mine", accounts: ["a"] } }, { agents: { defaults } });
  expect(await run(routingCheck, home)).toEqual(
    like(
      ...[/^ok Pool mine: 1 of 1/, /^warn .* one seat/, /^fail 1 fault .*utilityModel → multi-clawd chain --fix/],
      ...[
        /^fail .* until models.providers.mine exists/,
        /^warn .*modelPolicy.allow leaves out mine\/opus/,
        /^warn \/btw/,
      ],
    ),
  );
});

describe("--probe", () => {
  test("makes one tiny turn on each account, which proves a login or fails it", async () => {
    const { api, home } = await scratchWorld();
    const accounts = [
      ...[home.login("own", { folder: ".claude" }), home.tokenLogin("token"), home.tokenLogin("dead")],
      ...[home.tokenLogin("spent"), { ...home.login("off"), enabled: false }],
    ];
    home.configure({ accounts, pool: { accounts: ["own", "token"] } });
    api.account("dead").fault = FAULTS.deadLogin;
    api.account("spent").exhaust();
    const env = { CLAUDE_CONFIG_DIR: join(home.dir, ".claude-off"), ANTHROPIC_API_KEY: "madeup-key" };
    const { exitCode, lines } = await doctor(withoutHost(home), ["--probe"], env);
    expect(lines.probes).toEqual(
      like(
        ...[/^ok own answered on haiku/, /^ok token/, /^fail dead .* → multi-clawd login dead/],
        ...[/^warn spent is signed in, but at a limit/, /^info off not probed/, /^info No gateway answers/],
      ),
    );
    expect(lines.logins.slice(0, 3)).toEqual(like(/^ok own verified as own@/, /^ok token verified/, /^fail dead/));
    const served = api.requests.filter(({ status }) => status === 200);
    expect(served.map(({ account }) => account).sort()).toEqual(["own", "token"]);
    expect(served.every(({ model, body }) => model.includes("haiku") && JSON.stringify(body).length < 8000)).toBe(true);
    expect(exitCode).toBe(1);
  });

  test("spends money only on an account that is named (rule 10)", async () => {
    const { api, home } = await scratchWorld();
    home.configure({ accounts: [home.tokenLogin("paying")] });
    const store = home.store();
    store.facts.record("paying", [{ kind: "overage", at: Date.now(), available: true, inUse: true }]);
    store.database.close();
    expect((await doctor(withoutHost(home), ["--probe"])).lines.probes).toEqual(like(/not probed.* paid overage/));
    expect(api.requests).toEqual([]);
    expect((await doctor(home, ["--probe", "paying"])).lines.probes).toEqual(like(/^ok paying/));
  });
});
