import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { afterAll, beforeAll, expect, test } from "vitest";
import { HermesOutput } from "../../schemas/output/hermes.ts";
import { runProcess } from "../../src/claude/run-process.ts";
import { findHermes } from "../../src/integrations/hermes/install.ts";
import { script } from "../cli/setup/world.ts";
import { tokenOf } from "../support/api/index.ts";
import { Home } from "../support/home.ts";
import { installCommand } from "../support/installed.ts";
import { scratchHome } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const THEIRS = { id: "a1b2c3", label: "mine", auth_type: "api_key", priority: 0, source: "manual", access_token: "k" };

const installation = new Home();
let command: string;
beforeAll(async () => {
  command = await installCommand(installation);
});
afterAll(() => installation.remove());

/** A home with the stand-in for Hermes in a real virtual environment, where Hermes' installer puts it. */
async function world(rows: object[] = [THEIRS]) {
  const home = scratchHome();
  const venv = join(home.dir, ".hermes/hermes-agent/venv");
  const python = join(venv, "bin/python");
  await home.run("python3", ["-m", "venv", "--without-pip", venv]);
  const site = String((await home.run(python, ["-c", "import site; print(site.getsitepackages()[0])"])).stdout);
  cpSync(join(import.meta.dirname, "fixtures/hermes"), site, { recursive: true });
  const file = home.write(".hermes/auth.json", { credential_pool: { anthropic: rows, openrouter: [THEIRS] } });
  const accounts: any[] = [home.tokenLogin("a"), home.tokenLogin("b")];
  const configure = (pool = ["b", "a"], rest = {}) => home.configure({ accounts, pool: { accounts: pool }, ...rest });
  configure();
  const hermes = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await home.run(command, ["hermes", ...args, "--json"]);
    expect(`${stdout}${stderr}`).not.toContain("sk-ant");
    const report = stdout ? JSON.parse(String(stdout)) : undefined;
    if (report) expect([...Value.Errors(HermesOutput, report)]).toEqual([]);
    const actions = report?.steps.map(({ account, action }: any) => `${account}:${action}`);
    return { exitCode, stderr, report, actions };
  };
  const pool = (path = file): any[] =>
    JSON.parse(readFileSync(path, "utf8")).credential_pool.anthropic.sort((a: any, b: any) => a.priority - b.priority);
  return { home, file, python, accounts, configure, hermes, pool, writer: join(site, "hermes_cli/auth.py") };
}

test("a sync adds token files in pool order, on stdin only, and a second one writes nothing (rule 21)", async () => {
  const { home, file, hermes, pool } = await world();
  expect((await hermes("doctor")).exitCode).toBe(1);
  expect((await hermes("sync", "--dry-run", "--strategy", "random")).actions).toEqual(["b:add", "a:add"]);
  expect(pool()).toEqual([THEIRS]);
  expect((await hermes("sync")).report).toMatchObject({ written: true, otherRows: 1, strategy: "fill_first" });
  expect(pool()).toEqual([
    THEIRS,
    ...["b", "a"].map((id) => expect.objectContaining({ auth_type: "oauth", access_token: tokenOf(id) })),
  ]);
  expect(JSON.parse(readFileSync(file, "utf8")).credential_pool.openrouter).toEqual([THEIRS]);
  expect(readFileSync(join(home.dir, ".hermes/call.json"), "utf8")).not.toContain("sk-ant");

  const { mtimeMs } = statSync(file);
  expect((await hermes("sync")).actions).toEqual(["b:keep", "a:keep"]);
  expect(statSync(file).mtimeMs).toBe(mtimeMs);
  expect((await hermes("doctor")).exitCode).toBe(0);
  expect((await hermes("sync", "--strategy", "least_used")).report.written).toBe(true);
  expect((await hermes("doctor")).report.strategy).toBe("least_used");
});

test("every other kind of login is skipped with its reason (rules 2 and 16)", async () => {
  const { home, accounts, configure, hermes, pool } = await world([{ ...THEIRS, access_token: tokenOf("b") }]);
  accounts.push(
    home.login("native", { folder: ".claude" }),
    home.login("folder"),
    { id: "ref", oauthTokenRef: { source: "env", provider: "default", id: "TOKEN" } },
    home.tokenLogin("empty", ""),
    home.tokenLogin("key", "sk-ant-api03-madeup"),
    { ...home.tokenLogin("off"), enabled: false },
    home.tokenLogin("client"),
  );
  configure(
    accounts.map(({ id }) => id),
    { projects: [{ name: "client", dirs: [home.work], accounts: ["client"] }] },
  );
  const { report } = await hermes("sync");
  expect(Object.fromEntries(report.steps.map((step: any) => [step.account, step.reason ?? step.action]))).toEqual({
    a: "add",
    b: expect.stringContaining("already has it"),
    native: expect.stringContaining("rotates"),
    folder: expect.stringContaining("rotates"),
    ref: expect.stringContaining("secret provider"),
    empty: expect.stringContaining("is empty"),
    key: expect.stringContaining("holds an API key"),
    off: "it is disabled",
    client: expect.stringContaining("project"),
  });
  expect(pool()).toHaveLength(2);
});

test("later syncs follow the pool, and keep what Hermes knows of an unchanged token", async () => {
  const { home, accounts, configure, hermes, pool } = await world();
  await hermes("sync");
  const marked = pool().map((row) => ({ ...row, last_status: "dead" }));
  home.write(".hermes/auth.json", { credential_pool: { anthropic: marked } });
  expect((await hermes("doctor")).report.problems).toHaveLength(2);
  home.tokenLogin("a", tokenOf("renewed"));
  configure(["a", "b"]);
  await hermes("sync");
  expect(pool().map((row) => [row.access_token, row.last_status])).toEqual([
    ["k", "dead"],
    [tokenOf("renewed"), undefined],
    [tokenOf("b"), "dead"],
  ]);

  accounts.pop();
  home.tokenLogin("a", "");
  configure(["a"]);
  expect((await hermes("sync")).actions).toEqual(["a:skip", "b:remove"]);
  expect(pool().map(({ id }) => id)).toEqual([THEIRS.id, "multi-clawd-a"]);
});

test("a sync waits for Hermes' lock, and keeps a row that was added meanwhile", async () => {
  const { home, file, python, hermes, pool } = await world([]);
  const hold = "import fcntl,sys; f=open(sys.argv[1],'a'); fcntl.flock(f,fcntl.LOCK_EX); print(flush=True); input()";
  const holder = home.run(python, ["-c", hold, join(dirname(file), "auth.lock")], { stdin: "pipe" });
  await new Promise((resolve) => holder.stdout!.once("data", resolve));
  const sync = hermes("sync");
  await until(() => existsSync(join(dirname(file), "call.json")), "the write to begin");
  expect(pool()).toEqual([]);
  home.write(".hermes/auth.json", { credential_pool: { anthropic: [THEIRS] } });
  holder.stdin!.end("\n");
  expect((await sync).exitCode).toBe(0);
  expect(pool()).toHaveLength(3);
});

test("a profile's first rows do not silently hide the root's", async () => {
  const { home, hermes, pool } = await world();
  mkdirSync(join(home.dir, ".hermes/profiles/coder"), { recursive: true });
  home.write(".hermes/active_profile", "coder\n");
  expect(await hermes("sync")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--hide-root-rows") });
  expect((await hermes("sync", "--profile", "../coder")).exitCode).toBe(2);
  await hermes("sync", "--profile", "coder", "--hide-root-rows");
  expect(pool(join(home.dir, ".hermes/profiles/coder/auth.json"))).toHaveLength(2);
  expect(pool()).toEqual([THEIRS]);
});

test.each([
  ["is too old", "def write_credential_pool(provider_id, entries): (HOME / 'auth.json').unlink()", "hermes update"],
  ["quotes a token in its error", "def write_credential_pool(p, rows, removed_ids): raise KeyError(rows)", "KeyError"],
  ["writes nothing", "def write_credential_pool(p, rows, removed_ids): pass", "not as expected"],
])("a Hermes that %s fails the sync", async (_, code, message) => {
  const { hermes, writer, pool } = await world();
  appendFileSync(writer, `\n${code}\n`);
  expect(await hermes("sync")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  expect(pool()).toEqual([THEIRS]);
});

test("a damaged auth.json is left as it is", async () => {
  const { home, file, hermes } = await world();
  home.write(".hermes/auth.json", '{"credential_pool": {');
  expect((await hermes("sync")).stderr).toContain("not valid JSON");
  expect(readFileSync(file, "utf8")).toBe('{"credential_pool": {');
});

test("a Hermes that manages its own Python is asked for it, and a leftover environment is passed over", async () => {
  const { home, hermes, pool, writer } = await world();
  const checkout = join(home.dir, ".hermes/hermes-agent");
  for (const name of ["hermes_cli", "agent"]) renameSync(join(writer, "../..", name), join(checkout, name));
  const prelude = `import sys; sys.path.insert(0, ${JSON.stringify(checkout)})`;
  const runtime = home.write("runtime.json", ["python3", "-I", "-c", prelude]);
  mkdirSync(join(checkout, ".hermes/bin"), { recursive: true });
  const launcher = script(home, "launcher", `[ "$1" = --print-runtime-command ] && cat ${runtime}`);
  renameSync(launcher, join(checkout, ".hermes/bin/hermes"));
  expect((await hermes("sync", "--strategy", "random")).report).toMatchObject({ python: "python3", written: true });
  expect(pool()).toHaveLength(3);
});

test("Hermes is found where Windows and pipx put it", async () => {
  const home = scratchHome();
  const python = home.write("local/hermes/hermes-agent/venv/Scripts/python.exe", "");
  const env = { LOCALAPPDATA: join(home.dir, "local"), PATH: home.work };
  expect(await findHermes({ run: runProcess, env, home: home.dir, platform: "win32" })).toMatchObject({
    python,
    profile: "default",
  });

  const own = home.write("pipx/bin/python", "");
  await home.run("chmod", ["+x", home.write("pipx/bin/hermes", "")]);
  symlinkSync(join(dirname(own), "hermes"), join(home.work, "hermes"));
  const HERMES_HOME = dirname(home.write("data/profiles/coder/config.yaml", ""));
  const found = await findHermes({ run: runProcess, env: { ...env, HERMES_HOME }, home: home.dir, platform: "linux" });
  expect(found).toEqual({ python: own, profile: "coder", home: HERMES_HOME, root: join(home.dir, "data") });
});
