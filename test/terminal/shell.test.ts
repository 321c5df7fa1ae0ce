import { randomUUID } from "node:crypto";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import which from "which";
import { findClaude } from "../../src/claude/executable.ts";
import { checkConfig } from "../../src/config/check.ts";
import { allLaunchers } from "../../src/terminal/shell/launchers.ts";
import { type Call, routeOf } from "../../src/terminal/shell/route.ts";
import { tokenOf } from "../support/api/index.ts";
import { CLI, HOST_BIN, Home } from "../support/home.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";

const ODD = `o'd "d" \\ $(touch ran) \`touch ran\` (touch ran) !! é’`;

/** The package in an odd place. Node loads no module from a path with a backslash. */
const shelf = new Home();
const packaged = dirname(shelf.write(`${ODD.replace("\\", "")}/package.json`, { type: "module" }));
cpSync(dirname(CLI), join(packaged, "dist"), { recursive: true });
const ODD_CLI = join(packaged, "dist", basename(CLI));
afterAll(() => shelf.remove());

function program(home: Home, path: string, body: string): string {
  const file = home.write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o700);
  return file;
}

/** A pool, a client, and a `claude` that only says who would pay. */
function desk() {
  const home = scratchHome();
  const client = join(home.dir, "client");
  mkdirSync(client);
  const accounts = [
    home.login("a", { folder: ".claude" }),
    home.login("b", { folder: ODD }),
    home.login("c"),
    { id: "t", oauthTokenFile: home.write(`${ODD} t.token`, `\ufeff${tokenOf("t")}\r\n`) },
  ];
  home.configure({
    accounts,
    pool: { accounts: ["b", "a"] },
    projects: [{ name: "acme", dirs: [client], accounts: ["c"] }],
  });
  const report = 'echo "${CLAUDE_CONFIG_DIR##*/}|$CLAUDE_CODE_OAUTH_TOKEN|$ANTHROPIC_API_KEY|$#:$*"';
  program(home, "bin/claude", report.replace("echo", "printf '%s\\n'"));
  symlinkSync(ODD_CLI, join(home.dir, "bin/multi-clawd"));
  home.env.PATH = join(home.dir, "bin") + delimiter + home.env.PATH;
  return home;
}

const posix = (shell: string) => (flags: string) => `eval "$(multi-clawd shell-init ${shell} ${flags})"`;
const SHELLS = [
  { shell: "bash", args: ["-u", "-c"], init: posix("bash"), status: "$?" },
  { shell: "zsh", args: ["-f", "-u", "-c"], init: posix("zsh"), status: "$?" },
  {
    shell: "fish",
    args: ["-N", "-c"],
    init: (flags: string) => `multi-clawd shell-init fish ${flags} | source`,
    status: "$status",
  },
  {
    shell: "pwsh",
    args: ["-NoProfile", "-Command"],
    init: (flags: string) => `multi-clawd shell-init powershell ${flags} | Out-String | Invoke-Expression`,
    status: "$LASTEXITCODE",
  },
];

for (const { shell, args, init, status } of SHELLS) {
  const path = which.sync(shell, { nothrow: true });
  const run = async (home: Home, lines: string[], env = {}) => {
    const quiet = {
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
      DOTNET_ROOT: process.env.DOTNET_ROOT,
    };
    const { stdout, stderr } = await home.run(path!, [...args, lines.join("\n")], { env: { ...quiet, ...env } });
    return { lines: String(stdout).split("\n"), stderr };
  };

  describe.skipIf(!path)(shell, () => {
    test("use puts the shell on an account with nothing that displaces it, and off undoes that (rule 1)", async () => {
      const home = desk();
      const script = [
        "use b",
        "claude",
        "use t",
        "claude",
        "use nobody",
        `echo ${status}`,
        "use a",
        "claude",
        "use off",
        "claude",
      ];
      const { lines, stderr } = await run(home, [init(""), ...script], {
        ANTHROPIC_API_KEY: ODD,
        CLAUDE_CONFIG_DIR: "/mine",
      });
      expect(lines).toEqual([`${ODD}|||0:`, `t|${tokenOf("t")}||0:`, "2", "|||0:", `mine||${ODD}|0:`]);
      expect(stderr).toMatch(/This shell uses b\. Set aside until `use off`: .*ANTHROPIC_API_KEY/);
      expect(existsSync(join(home.work, "ran"))).toBe(false);
    });

    test("a shell that started on the best account does not take it into a project (rule 16)", async () => {
      const script = [
        init("--best"),
        `claude "$${shell === "pwsh" ? "env:" : ""}WORD" -c`,
        "cc-acme mcp list",
        "cd ../client",
        "claude",
      ];
      const { lines } = await run(desk(), script, { WORD: ODD });
      expect(lines).toEqual([`${ODD}|||2:${ODD} -c`, ".claude-c|||2:mcp list", ".claude-c|||0:"]);
    });

    test("a labelled claude refuses to start a session until an account is named", async () => {
      const { lines, stderr } = await run(desk(), [
        init("--claude labelled"),
        "claude",
        `echo ${status}`,
        "use c",
        "claude",
      ]);
      expect(lines).toEqual(["2", ".claude-c|||0:"]);
      expect(stderr).toContain("next: cc-acme, use <account>");
    });
  });
}

test("no token is in the code that use runs, nor in any argument (rule 21)", async () => {
  const home = desk();
  for (const shell of ["bash", "fish", "powershell", "cmd"]) {
    const { stdout } = await home.cli(["shell-env", shell, "t"], { env: { ANTHROPIC_API_KEY: "planted-key" } });
    expect(stdout).toContain("CLAUDE_CODE_OAUTH_TOKEN");
    expect(stdout).not.toMatch(/madeup|planted-key/);
  }
});

test("a launcher first on PATH runs the real claude pooled, and is never taken for it", async () => {
  const { api, home } = await scratchWorld();
  home.configure({ accounts: [home.login("a"), home.login("b")], pool: { accounts: ["a", "b"] } });
  const dir = join(home.dir, ODD.replace("\\", ""));
  await home.cli(["launcher", "install", "--dir", dir]);
  const env = { PATH: dir + delimiter + home.env.PATH };
  api.account("a").exhaust();
  expect((await home.run("claude", ["-p", "#hi"], { env })).stdout).toBe("b answers #hi");
  expect((await home.run("claude", ["--version"], { env })).stdout).toContain("Claude Code");

  const link = join(home.dir, "link");
  symlinkSync(join(dir, "claude"), link);
  for (const config of [{}, { claudePath: link }]) expect(findClaude(config, env)).toBe(join(HOST_BIN, "claude"));
  expect(() => findClaude({}, { PATH: dir })).toThrow("not on PATH");
});

test("a launcher file and the hook find the package and the config in odd places, with no variable set", async () => {
  const home = desk();
  const state = join(home.dir, `${ODD} state`);
  renameSync(home.paths.openclawDir, state);
  for (const what of ["launcher", "hook"])
    await home.run("multi-clawd", [what, "install"], { env: { OPENCLAW_STATE_DIR: state }, reject: true });
  rmSync(join(home.dir, "bin/multi-clawd"));
  const launched = await home.run(join(state, "state/multi-clawd/bin/cc-acme"), ["mcp", ODD]);
  expect(launched.stdout).toBe(`.claude-c|||2:mcp ${ODD}`);

  const apiErrorParams = { rate_limit_info: { rateLimitType: "five_hour" } };
  const limit = {
    apiError: "usage_limit_reached",
    apiErrorParams,
    error: "rate_limit",
    timestamp: new Date().toISOString(),
  };
  const transcript_path = home.write(`${ODD}.jsonl`, JSON.stringify({ type: "assistant", ...limit }));
  const { hooks } = JSON.parse(readFileSync(join(home.dir, ".claude/settings.json"), "utf8"));
  const input = JSON.stringify({ session_id: randomUUID(), transcript_path, cwd: home.work });
  await home.run("sh", ["-c", hooks.StopFailure[0].hooks[0].command], { input });
  const list = await home.cli(["list", "--json"], { env: { OPENCLAW_STATE_DIR: state } });
  expect(JSON.parse(String(list.stdout)).accounts[0].status.kind).toBe("limited");
  expect(existsSync(join(home.work, "ran"))).toBe(false);
});

test("a wrapper that leads back to the launcher stops with the cause, and no file but a launcher is replaced", async () => {
  const home = desk();
  const launcher = join(home.paths.stateDir, "bin", "claude");
  await home.cli(["launcher", "install"]);
  expect((await home.run(launcher, [join(home.dir, "bin/claude"), "mcp"])).stdout).toBe("|||1:mcp");

  const wrapper = program(home, "bin/claude", `exec '${launcher}' "$@"`);
  expect((await home.run(launcher, ["--version"])).stderr).toContain("leads back to the launcher");
  expect((await home.cli(["launcher", "install", "--dir", join(home.dir, "bin")])).stderr).toContain("left alone");
  await home.cli(["launcher", "uninstall"]);
  expect([existsSync(launcher), readFileSync(wrapper, "utf8")]).toEqual([false, expect.stringContaining(launcher)]);
});

test.each<[string, Partial<Call>, object]>([
  ["a subcommand passes straight through", { words: ["--verbose", "mcp", "list"] }, { kind: "straight" }],
  ["a prompt runs pooled", { words: ["-p", "list the mcp servers"] }, { kind: "run", options: [] }],
  ["what spends quota elsewhere is pooled too", { words: ["--bg", "go"] }, { kind: "run" }],
  ["the gateway's own choice stands", { env: { OPENCLAW_CLI: "1", CLAUDE_CONFIG_DIR: "/a" } }, { kind: "straight" }],
  ["so does a supervised session's", { mode: "labelled", env: { MULTI_CLAWD_SESSION: "x" } }, { kind: "straight" }],
  ["a folder set by hand names its account", { env: { CLAUDE_CONFIG_DIR: "/a/" } }, { options: ["--account", "a"] }],
  [
    "a folder that is not ours is left to pay",
    { env: { CLAUDE_CONFIG_DIR: "/z", MULTI_CLAWD_USE: "a" } },
    { kind: "straight" },
  ],
  [
    "best is no pin",
    { env: { CLAUDE_CONFIG_DIR: "/a", MULTI_CLAWD_USE: "a", MULTI_CLAWD_USE_BEST: "1" } },
    { options: [] },
  ],
])("in a launcher, %s", (_, call, route) => {
  const { config } = checkConfig({ accounts: [{ id: "a", configDir: "/a" }] }, scratchHome().paths);
  expect(routeOf(config, { mode: "pooled", words: [], env: {}, cwd: "/", ...call })).toMatchObject(route);
});

test("on Windows the launchers are batch files, in which a path stays text", () => {
  const self = { node: "C:\\A & B\\node.exe", script: "C:\\100%\\mc.js", variables: [] };
  const files = allLaunchers({ dir: "bin", self, platform: "win32" }, ["acme"], "pooled");
  expect(files.map(({ file }) => file)).toEqual(
    ["claude.cmd", "cc-acme.cmd", "use.cmd"].map((name) => join("bin", name)),
  );
  expect(files[1].text).toContain('"C:\\A & B\\node.exe" "C:\\100%%\\mc.js" launcher start --project acme -- %*\r\n');
});
