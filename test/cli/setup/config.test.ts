import { readFileSync } from "node:fs";
import { Check } from "@sinclair/typebox/value";
import { expect, test } from "vitest";
import { ConfigKeys, ConfigShown, ConfigValue } from "../../../schemas/output/config.ts";
import { tokenOf } from "../../support/api/index.ts";
import { scratchHome } from "../../support/scratch.ts";
import { blockOf, configText, ok, script } from "./world.ts";

test("config set reads a value by its key's type, and get gives it back", async () => {
  const home = scratchHome();
  home.configure({ accounts: [home.login("a")], pool: { stratgy: "x" } });
  await ok(home, "config", "set", "pool.utilizationThreshold", "0.9");
  await ok(home, "config", "set", "pool.degrade.ladder", "opus, sonnet");
  await ok(home, "config", "set", "accounts.a.label", "42");
  await ok(home, "config", "unset", "pool.stratgy");
  expect(blockOf(home).pool).toEqual({ utilizationThreshold: 0.9, degrade: { ladder: ["opus", "sonnet"] } });
  expect(blockOf(home).accounts[0].label).toBe("42");
  expect(await ok(home, "config", "get", "accounts[0].label")).toBe("42");
  expect(await ok(home, "config", "get", "pool.paidOverage")).toBe("never");
});

test("config set refuses what the schema does not allow, and writes nothing", async () => {
  const home = scratchHome();
  home.configure({ accounts: [home.login("a")] });
  const before = configText(home);
  for (const [key, value, cause] of [
    ["pool.stratgy", "ordered", "did you mean pool.strategy?"],
    ["pool.utilizationThreshold", "85", "a fraction from 0 to 1"],
    ["pool.accounts", "a,b", "names b, which is not in accounts"],
    ["accounts.a.id", "b", "multi-clawd rename"],
    ["accounts.a.label", tokenOf("a"), "the config holds none"],
  ]) {
    expect(await home.cli(["config", "set", key, value])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(configText(home)).toBe(before);
});

test("the reports fit their schemas, and hide a token that was pasted into the config (rule 21)", async () => {
  const home = scratchHome();
  home.configure({ accounts: [{ id: "a", oauthTokenFile: tokenOf("a"), token: "planted" }] });
  const json = async (...args: string[]) => JSON.parse(String((await home.cli(["config", ...args, "--json"])).stdout));
  const [shown, keys, value] = await Promise.all([json("show"), json("keys"), json("get", "accounts.a")]);
  expect([Check(ConfigShown, shown), Check(ConfigKeys, keys), Check(ConfigValue, value)]).toEqual([true, true, true]);
  expect(JSON.stringify([shown, value])).not.toMatch(/madeup|planted/);
  expect(keys.keys).toContainEqual(expect.objectContaining({ key: "pool.minDwellMs", default: 600_000 }));
});

test("config edit opens the file that holds the settings, and saves only a valid edit", async () => {
  const home = scratchHome();
  home.write(".openclaw/openclaw.json", '{ plugins: { $include: "my plugins.json5" } }');
  const text = '{ entries: { "multi-clawd": { config: { pool: { strategy: "ordered" } } } } } // mine';
  const file = home.write(".openclaw/my plugins.json5", text);
  const EDITOR = script(home, "editor", 'sed "$CHANGE" "$1" > "$HOME/edited" && cat "$HOME/edited" > "$1"');
  const edit = (CHANGE: string) => home.cli(["config", "edit"], { env: { EDITOR, CHANGE } });

  const { exitCode, stderr } = await edit("s/strategy/stratgy/");
  expect([exitCode, readFileSync(file, "utf8")]).toEqual([1, text]);
  expect(readFileSync(/kept at (.*)/.exec(String(stderr))![1], "utf8")).toContain("stratgy");
  await edit("s/ordered/drain/");
  expect(readFileSync(file, "utf8")).toBe(text.replace("ordered", "drain"));

  home.write(".openclaw/openclaw.json", "{ a: oops }");
  expect((await edit("s/oops/1/")).exitCode).toBe(0);
  expect(configText(home)).toBe("{ a: 1 }");
});
