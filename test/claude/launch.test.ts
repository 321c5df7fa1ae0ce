import { join } from "node:path";
import { expect, test } from "vitest";
import { admit } from "../../src/claude/admit.ts";
import { launchEnv, prepareLaunch } from "../../src/claude/launch.ts";
import { checkConfig } from "../../src/config/check.ts";
import { policyOf } from "../../src/pool/policy.ts";
import type { Home } from "../support/home.ts";
import { scratchHome } from "../support/scratch.ts";

const accountsOf = (home: Home, ...accounts: object[]) => checkConfig({ accounts }, home.paths).config.accounts;
const options = { settings: { user: true }, resolveRef: async () => "from-ref" };

test.for(["tok-1", "tok-1\n", "tok-1\r\n", "\ufefftok-1\r\n", "  tok-1 \n\n"])(
  "the token file %j holds tok-1",
  async (text) => {
    const home = scratchHome();
    expect(await prepareLaunch(accountsOf(home, home.tokenLogin("a", text))[0], options)).toMatchObject({
      token: "tok-1",
    });
  },
);

test.for([
  ["", "is empty"],
  ["export TOKEN=tok-1", "must hold only the token"],
  ["sk-ant-api03-madeup", "holds an API key"],
  ["tok-1\ntok-2", "must hold only the token"],
])("the token file %j refuses the account, even beside a signed-in folder (rule 1)", async ([text, cause]) => {
  const home = scratchHome();
  const [account] = accountsOf(home, { ...home.login("a"), ...home.tokenLogin("a", text) });
  expect(await prepareLaunch(account, options)).toEqual({
    kind: "missing",
    detail: `${join(home.dir, "a.token")} ${cause}`,
  });
});

test.for([
  [".claude-a/settings.json", { env: { ANTHROPIC_API_KEY: "made-up" } }, "ANTHROPIC_API_KEY"],
  ["work/.claude/settings.json", { apiKeyHelper: "echo made-up" }, "apiKeyHelper"],
  ["work/.claude/settings.local.json", '\ufeff{"env":{"CLAUDE_CODE_USE_VERTEX":1}}', "CLAUDE_CODE_USE_VERTEX"],
  [".claude-a/settings.json", { env: { ANTHROPIC_CUSTOM_HEADERS: "X-Api-Key: made-up" } }, "ANTHROPIC_CUSTOM_HEADERS"],
] as const)("%s with %j refuses the launch, naming the file (rules 1, 21)", async ([path, settings, key]) => {
  const home = scratchHome();
  const file = home.write(path, settings);
  const launch = await prepareLaunch(accountsOf(home, home.login("a"))[0], {
    ...options,
    settings: { user: true, projectDir: home.work },
  });
  expect(launch).toEqual({ kind: "blocked", detail: `${file} sets ${key}, which would displace its login` });
});

test("settings that are switched off, or not loaded, refuse nothing", async () => {
  const home = scratchHome();
  home.write(".claude-a/settings.json", { env: { CLAUDE_CODE_USE_BEDROCK: "0", ANTHROPIC_API_KEY: "" } });
  home.write("work/.claude/settings.json", { apiKeyHelper: "echo made-up" });
  expect((await prepareLaunch(accountsOf(home, home.login("a"))[0], options)).kind).toBe("launch");
});

test("no inherited credential reaches the child, and the native login has no folder variable (rule 1)", () => {
  const home = scratchHome();
  const [native, folder] = accountsOf(home, { id: "n", native: true }, { id: "f", configDir: "~/f" });
  const names = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CONFIG_DIR",
    "EDITOR",
  ];
  const base = Object.fromEntries(names.map((name) => [name, "x"]));
  expect(launchEnv(base, { account: native })).toEqual({ EDITOR: "x" });
  expect(launchEnv(base, { account: folder })).toEqual({ EDITOR: "x", CLAUDE_CONFIG_DIR: join(home.dir, "f") });
});

test("a secret provider that times out is passed over but not benched, unlike a missing login (rules 17, 21)", async () => {
  const home = scratchHome();
  const ref = { id: "ref", oauthTokenRef: { source: "exec", provider: "vault", id: "x" } };
  const members = accountsOf(home, ref, home.tokenLogin("empty", ""), home.login("ok"));
  const admission = {
    ...options,
    store: home.store(),
    members,
    policy: policyOf(),
    turn: { model: "opus", origin: "gateway" as const },
    now: Date.now,
  };
  const first = await admit({ ...admission, resolveRef: () => Promise.reject(new Error("timed out at s3cret")) });
  expect(first.standings.map(({ status }) => status.kind)).toEqual(["skipped", "benched", "ready"]);
  expect(JSON.stringify(first)).not.toContain("s3cret");
  expect(await admit(admission)).toMatchObject({ account: "ref", launch: { token: "from-ref" } });
});
