// What a sync decides, over an auth store in memory. direct.test.ts has the real host.
import { expect, onTestFinished, test } from "vitest";
import { createContext } from "../../src/cli/context.ts";
import { openHost } from "../../src/integrations/direct/host.ts";
import type { AuthSdk, AuthStore } from "../../src/integrations/direct/host-auth.ts";
import { directOrderJob } from "../../src/integrations/direct/job.ts";
import { NOBODY } from "../../src/integrations/direct/order.ts";
import { type Syncing, syncDirect } from "../../src/integrations/direct/sync.ts";
import { configText, script } from "../cli/setup/world.ts";
import { tokenOf } from "../support/api/index.ts";
import { scratchHome } from "../support/scratch.ts";

const [A, B, MANUAL] = ["multi-clawd-a", "multi-clawd-b", "manual"].map((name) => `anthropic:${name}`);
const TOKEN = { type: "token", provider: "anthropic" };
const named = (...ids: string[]) => ids.map((id) => ({ id, direct: true }));

function world(auth: AuthStore = { profiles: {} }, agentProfiles = {}, hostConfig = {}) {
  const home = scratchHome();
  const ref = { id: "ref", oauthTokenRef: { source: "env", provider: "default", id: "TOKEN" } };
  const others = [home.login("folder"), home.tokenLogin("key", "sk-ant-api03-madeup"), home.tokenLogin("outside")];
  const accounts = [home.tokenLogin("a"), home.tokenLogin("b"), ref, ...others];
  home.configure({ accounts, pool: { accounts: ["a", "b", "ref", "folder", "key"], strategy: "ordered" } }, hostConfig);
  const context = createContext(home.env);
  onTestFinished(() => context.store.database.close());
  const sdk: AuthSdk = {
    ensureAuthProfileStore: (agent) =>
      structuredClone({ ...auth, profiles: { ...auth.profiles, ...(agent && agentProfiles) } }),
    updateAuthProfileStoreWithLock: async ({ updater }) => (updater(auth) ? auth : structuredClone(auth)),
    resolveAuthProfileOrder: ({ store }) => store.order?.anthropic ?? Object.keys(store.profiles),
  };
  const host = { sdk, refreshGateway: async () => false };
  const sync = async (choices: Syncing["choices"], options: Partial<Syncing> = {}) =>
    (await syncDirect({ ...context, host, choices, ...options })).report;
  const revisions = { configRevisionHash: "1", appliedConfigHash: "1" };
  const sdks = {
    loadSdk: async () => sdk,
    loadGatewaySdk: async () => ({ callGatewayFromCli: async () => revisions }),
  };
  const start = (now = Date.now) => directOrderJob({ ...context, ...sdks, now });
  const tick = (job = start()) => job.run(AbortSignal.timeout(60_000));
  return { home, auth, sync, start, tick, revisions };
}

test.each([
  ["folder", "its login rotates"],
  ["key", "holds an API key"],
  ["outside", "not in the pool"],
])("%s is refused, and nothing is written for anyone (rules 2 and 16)", async (id, reason) => {
  const { home, auth, sync } = world();
  const before = configText(home);
  await expect(sync(named("a", id))).rejects.toThrow(reason);
  expect([configText(home), auth]).toEqual([before, { profiles: {} }]);
});

test("a dry run writes nothing, a second sync changes nothing, and a secret ref stays a ref", async () => {
  const { home, auth, sync } = world();
  const before = configText(home);
  expect(await sync(named("b", "a"), { dryRun: true })).toMatchObject({ order: [A, B], written: false });
  await expect(sync(named("a"), { env: { OPENCLAW_CONFIG_READONLY: "1" } })).rejects.toThrow("READONLY is set");
  expect([configText(home), auth]).toEqual([before, { profiles: {} }]);
  await sync(named("a", "ref"));
  expect(Object.values(auth.profiles)).toMatchObject([{ key: tokenOf("a") }, { keyRef: { id: "TOKEN" } }]);
  expect((await sync([])).written).toBe(false);
});

test("the user's profiles keep their order behind ours, and get it back when ours are removed", async () => {
  const profiles = { [MANUAL]: TOKEN, "anthropic:unused": TOKEN, old: { ...TOKEN, provider: "claude-cli" } };
  const { auth, sync } = world({ profiles: { ...profiles }, order: { anthropic: ["old", MANUAL] } });
  expect((await sync(named("a"))).order).toEqual([A, "old", MANUAL]);
  await sync([{ id: "a" }]);
  expect(auth).toEqual({ profiles, order: { anthropic: ["old", MANUAL] } });
});

test("a profile that claude-cli can bill is ordered only when the user lets claude-cli follow (rule 1)", async () => {
  const { sync } = world({ profiles: { [MANUAL]: TOKEN } });
  const choices = [{ id: "folder", directProfile: MANUAL }];
  await expect(sync(choices)).rejects.toThrow(`claude-cli can bill ${MANUAL}`);
  expect(await sync(choices, { claudeCli: "follow" })).toMatchObject({ order: [MANUAL], claudeCli: "follow" });
});

test.each([
  { model: { primary: "clawd/claude-opus-5", fallbacks: ["claude-cli/claude-opus-5"] } },
  { models: { "anthropic/*": { agentRuntime: { id: "claude-cli" } } } },
])("tokens that claude-cli's /btw would bill are stored only with consent (rule 1, %#)", async (defaults) => {
  const { auth, sync } = world(undefined, {}, { agents: { defaults } });
  await expect(sync(named("a"))).rejects.toThrow("/btw and /compact bill the route's tokens");
  expect(auth.profiles).toEqual({});
  expect((await sync(named("a"), { claudeCli: "follow" })).order).toEqual([A]);
  expect((await sync([{ id: "a" }], { claudeCli: "own" })).order).toEqual([]);
});

test("a session that is pinned to claude-cli needs that consent too (rule 1)", async () => {
  const { home, sync } = world();
  const pin = { providerOverride: "claude-cli", modelOverride: "claude-opus-5", modelOverrideSource: "user" };
  home.write(".openclaw/agents/main/sessions/sessions.json", { "agent:main:main": pin });
  await expect(sync(named("a"))).rejects.toThrow("A pinned session runs on claude-cli");
});

test("an order that would take an agent's own token from its claude-cli is refused (rule 1)", async () => {
  const { auth, sync } = world({ profiles: {} }, { [MANUAL]: TOKEN });
  await expect(sync(named("a"))).rejects.toThrow(`the native login in place of ${MANUAL}, for the agent main`);
  expect(auth.profiles).toEqual({});
});

test("leaving the route does not hand claude-cli a token that the order kept out (rule 1)", async () => {
  const { auth, sync } = world();
  await sync(named("a"));
  auth.profiles[MANUAL] = TOKEN;
  await expect(sync([{ id: "a" }])).rejects.toThrow(`${MANUAL} in place of the native login`);
  await sync([{ id: "a" }], { claudeCli: "follow" });
  expect(auth).toEqual({ profiles: { [MANUAL]: TOKEN }, order: {} });
});

test("an account that is disabled or removed leaves the order with no sync (rule 1)", async () => {
  const { home, auth, sync, tick } = world();
  await tick();
  expect(auth).toEqual({ profiles: {} });
  await sync(named("a", "b"));
  await home.cli(["disable", "a"]);
  await tick();
  expect(auth.order?.anthropic).toEqual([B]);
  expect((await home.cli(["rename", "b", "c", "--dry-run"])).stderr).toContain("multi-clawd direct sync");
  for (const id of ["a", "b"]) await home.cli(["remove", id]);
  await tick();
  expect(auth.order?.anthropic).toEqual([NOBODY]);
});

test("the order waits for a reload to end, but not for one that never does", async () => {
  const { auth, sync, start, tick, revisions } = world();
  await sync(named("a", "b"));
  auth.order = { anthropic: [B, A] };
  revisions.configRevisionHash = "2";
  let now = Date.now();
  const job = start(() => now);
  await tick(job);
  expect(auth.order.anthropic).toEqual([B, A]);
  now += 61_000;
  await tick(job);
  expect(auth.order.anthropic).toEqual([A, B]);
});

test("an OpenClaw whose claude-cli bills any kind of profile is refused", async () => {
  const home = scratchHome();
  const exports = { "./plugin-sdk/provider-auth": "./dist/plugin-sdk/provider-auth.js" };
  home.write("package.json", { name: "openclaw", version: "2026.8.1", exports });
  home.write("dist/plugin-sdk/provider-auth.js", "");
  script(home, "openclaw", "exit 1");
  await expect(openHost(home.env)).rejects.toThrow("needs OpenClaw 2026.9.6");
});
