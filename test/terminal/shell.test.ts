import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import which from "which";
import { findClaude } from "../../src/claude/executable.ts";
import { checkConfig } from "../../src/config/check.ts";
import { allLaunchers } from "../../src/terminal/shell/launchers.ts";
import { type Call, routeOf } from "../../src/terminal/shell/route.ts";
import { tokenOf } from "../support/api/index.ts";
import { CLI, HOST_BIN, type Home } from "../support/home.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";

const ODD = `o'd "d" \\ $(touch ran) \`touch ran\` é’`;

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
    home.tokenLogin("t", `\ufeff${tokenOf("t")}\r\n`),
  ];
  home.configure({
    accounts,
    pool: { accounts: ["b", "a"] },
    projects: [{ name: "acme", dirs: [client], accounts: ["c"] }],
  });
  const report = 'echo "${CLAUDE_CONFIG_DIR##*/}|$CLAUDE_CODE_OAUTH_TOKEN|$ANTHROPIC_API_KEY|$#:$*"';
  program(home, "bin/claude", report.replace("echo", "printf '%s\\n'"));
  program(home, "bin/multi-clawd", `exec '${process.execPath}' '${CLI}' "$@"`);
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
        ANTHROPIC_API_KEY: "key",
        CLAUDE_CONFIG_DIR: "/mine",
      });
      expect(lines).toEqual([`${ODD}|||0:`, `t|${tokenOf("t")}||0:`, "2", "|||0:", "mine||key|0:"]);
      expect(stderr).toMatch(/This shell uses b\. Set aside until `use off`: .*ANTHROPIC_API_KEY/);
      expect(existsSync(join(home.work, "ran"))).toBe(false);
    });

    test("a shell that started on the best account does not take it into a project (rule 16)", async () => {
      const { lines } = await run(desk(), [
        init("--best"),
        "claude 'a b' -c",
        "cc-acme mcp list",
        "cd ../client",
        "claude",
      ]);
      expect(lines).toEqual([`${ODD}|||2:a b -c`, ".claude-c|||2:mcp list", ".claude-c|||0:"]);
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
    expect(stdout).toContain("t.token");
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
