import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { loadHostBackend } from "../../src/config/host-backend.ts";
import { createContext } from "../../src/plugin/context.ts";
import { conversationOf } from "../../src/plugin/conversation.ts";
import { routesOf } from "../../src/plugin/routes.ts";
import { scratchHome } from "../support/scratch.ts";

test("an empty block from the loader gives way to the resolved runtime config", () => {
  const config = { accounts: [{ id: "work", native: true }], pool: { accounts: ["work"] } };
  const current = () => ({ plugins: { entries: { "multi-clawd": { config } } } });
  const api: any = { pluginConfig: {}, config: {}, runtime: { config: { current } } };
  const plugin = createContext(api, scratchHome().env);
  expect(routesOf(plugin).map(({ id }) => id)).toEqual(["work", "clawd"]);
});

test("the config follows the file and its includes, and the last good one stands in for a broken one", () => {
  const home = scratchHome();
  const blockWith = (id: string) => ({ accounts: [{ id, native: true }] });
  const warnings: string[] = [];
  const api: any = { pluginConfig: blockWith("given"), logger: { warn: (text: string) => warnings.push(text) } };
  const plugin = createContext(api, { ...home.env, NAME: "third" });
  const ids = () => plugin.config.accounts.map(({ id }) => id);

  home.write(".openclaw/openclaw.json", {});
  expect(ids()).toEqual(["given"]);
  home.configure({ $include: "block.json" });
  expect(ids()).toEqual(["given"]);
  home.write(".openclaw/block.json", blockWith("second"));
  expect(ids()).toEqual(["second"]);
  expect(plugin.config).toBe(plugin.config);
  for (const cut of ["", '{ "accounts": [']) {
    home.write(".openclaw/block.json", cut);
    expect([ids(), ids()]).toEqual([["second"], ["second"]]);
  }
  home.write(".openclaw/block.json", blockWith(`\${NAME}`));
  expect(ids()).toEqual(["third"]);
  rmSync(home.paths.configFile);
  expect(ids()).toEqual(["third"]);
  home.write(".openclaw/openclaw.json", {});
  expect(ids()).toEqual([]);
  expect(warnings).toEqual(Array(4).fill(expect.stringContaining("the last good config stands")));
});

test("a host whose Claude backend has changed shape is refused by version", () => {
  const home = scratchHome();
  home.write("host/package.json", { version: "2099.1.1" });
  home.write(
    "host/dist/extensions/anthropic/cli-backend.js",
    "exports.buildAnthropicCliBackend = () => ({ config: {} })",
  );
  home.write("host/dist/extensions/anthropic/provider-policy-api.js", "exports.resolveThinkingProfile = () => {}");
  expect(() => loadHostBackend(home.write("host/dist/plugin-sdk/core.js", ""))).toThrow(
    "OpenClaw 2099.1.1: it has no prepareExecution",
  );
});

test("the conversation comes from the host's own Runtime line, not from a workspace file above it", () => {
  const line = (key: string) =>
    `\nRuntime: name=Bot | agent=main | session=${key} | sessionId=abc | host=box | os=Linux`;
  const found = conversationOf(`# AGENTS.md${line("agent:main:other")}\n## Runtime${line("agent:main:a | b")}`);
  expect(found).toEqual({ agentId: "main", key: "agent:main:a | b", hostSessionId: "abc" });
});
