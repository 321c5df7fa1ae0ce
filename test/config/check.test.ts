import { Check } from "@sinclair/typebox/value";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ConfigBlock } from "../../schemas/config/index.ts";
import { checkConfig } from "../../src/config/check.ts";
import { listKeys } from "../../src/config/keys.ts";
import { findPaths } from "../../src/config/paths.ts";
import { describeProblem, type Problem, prune } from "../../src/config/prune.ts";

const paths = findPaths({ HOME: "/no/such home" });
const good = { id: "good", native: true };
const ref = { source: "env", provider: "default", id: "T" };

function check(block: unknown) {
  const { config, problems } = checkConfig(block, paths);
  return { config, ids: config.accounts.map(({ id }) => id), said: problems.map(describeProblem) };
}

test.each([
  [{ native: true }, { kind: "native" }, "/no/such home/.claude"],
  [{ configDir: " ~/my dir/ " }, { kind: "folder" }, "/no/such home/my dir"],
  [{ configDir: "near", native: false }, { kind: "folder" }, "/no/such home/.openclaw/near"],
  [{ oauthTokenFile: "~/t", configDir: "/d" }, { kind: "token-file", file: "/no/such home/t" }, "/d"],
  [{ oauthTokenRef: ref }, { kind: "token-ref", ref }, `${paths.stateDir}/accounts/a`],
])("the entry %j has one login and an absolute folder", (entry, login, folder) => {
  const { config, said } = check({ accounts: [{ id: "a", ...entry }] });
  expect([config.accounts, said]).toEqual([[{ id: "a", enabled: true, login, folder }], []]);
});

test.each([
  [{ id: "a" }, "account a: accounts[0] has no login"],
  [{ id: "a", native: true, configDir: "/d" }, "accounts[0] is native, so"],
  [{ id: "a", oauthTokenFile: "/t", oauthTokenRef: ref }, "accounts[0] has both"],
  [{ id: "a", configDir: "/d", oauthTokenFile: "" }, "accounts[0].oauthTokenFile must be"],
  [{ id: "a", configDir: "/d", oauthTokenRef: { source: "env", id: "T" } }, "oauthTokenRef.provider is missing"],
  [{ id: "a", native: true, enabled: "false" }, "accounts[0].enabled must be true or false"],
  [{ id: "claude-cli", native: true }, "already taken"],
  [{ id: "clawd", native: true }, "already taken"],
  [{ id: "A b", native: true }, "accounts[0].id must be lower-case"],
  [null, "accounts[0] must be an object"],
])("the entry %j is left out whole, and the others run (rule 1)", (entry, cause) => {
  expect(check({ accounts: [entry, good] })).toMatchObject({ ids: ["good"], said: [expect.stringContaining(cause)] });
});

test.each([{ direct: { tokenRef: ref } }, { label: 2 }, { models: "claude-opus-5" }, { defaultModel: "" }])(
  "a fault in %j is reported, and the account still runs",
  (extra) => {
    const { config, said } = check({ accounts: [{ ...good, ...extra }] });
    expect(config.accounts).toEqual(check({ accounts: [good] }).config.accounts);
    expect(said).toEqual([expect.stringMatching(`^accounts.0..${Object.keys(extra)} must be`)]);
  },
);

test("a mistyped key is named with the nearest one, and changes nothing else", () => {
  const { config, ids, said } = check({ accounts: [{ ...good, lable: "x" }], pool: { stratgy: "x", minDwellMs: 5 } });
  expect([ids, config.pool]).toEqual([["good"], { id: "clawd", accounts: [], minDwellMs: 5 }]);
  expect(said).toEqual([
    "accounts[0].lable is not a known key; did you mean label?",
    "pool.stratgy is not a known key; did you mean strategy?",
  ]);
});

test("a pool holds each sound account once, and only a name that is nowhere is a fault of its own", () => {
  const { config, said } = check({
    accounts: [{ id: "bad" }, good, good],
    pool: { accounts: ["bad", 7, "good", "good", "typo"] },
  });
  expect(config.pool?.accounts).toEqual(["good"]);
  expect(said).toEqual([
    expect.stringContaining("pool.accounts[1] must be"),
    expect.stringContaining("accounts[0] has no login"),
    expect.stringContaining("accounts[2] has an id that is already taken"),
    "pool.accounts names typo, which is not in accounts",
  ]);
});

test("a faulty project still fences its directory and its accounts (rule 16)", () => {
  const { config } = check({ accounts: [good], projects: [{ name: "Acme Co", dirs: "~/acme", accounts: ["good"] }] });
  expect(config.projects).toEqual([{ name: "acme-co", dirs: ["/no/such home/acme"], accounts: ["good"] }]);
});

const KEYS = [...new Set(listKeys().flatMap(({ key }) => key.split(/\W+/))), "__proto__", "constructor", "oops"];
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", "clawd", "", "~", "\0", "/planted secret", true, false, null, 0, 0.5, -1, Number.NaN),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie("value"), { maxKeys: 4 }),
  ),
}));
/** Mostly sound, so that the checks behind the schema are reached too. */
const near = (fields: Record<string, unknown[]>) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([key, sound]) => [
        key,
        fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...sound) }, value),
      ]),
    ),
    { requiredKeys: Object.keys(fields).slice(0, 2) },
  );
const block = fc.record({
  accounts: fc.array(near({ id: ["a", "b"], configDir: ["~/d"], native: [false], oauthTokenRef: [ref] }), {
    maxLength: 3,
  }),
  pool: near({ accounts: [["a", "b"]], id: ["a", "clawd"], degrade: [{ ladder: ["opus"] }] }),
  projects: fc.array(near({ name: ["p"], dirs: [["~/p"]], accounts: [["b"]] }), { maxLength: 2 }),
});

test("any value gives a config whose ids are distinct and known, and no message quotes a value (rule 21)", async () => {
  const property = fc.property(fc.oneof(value, block), (raw) => {
    const { config, ids, said } = check(raw);
    expect(new Set([...ids, config.pool?.id]).size).toBe(ids.length + 1);
    expect(ids).toEqual(
      expect.arrayContaining([config.pool ?? [], config.projects].flat().flatMap((own) => own.accounts)),
    );
    expect(said.join()).not.toContain("planted secret");
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});

test("what pruning keeps fits the schema, and it finds a fault exactly where the schema does", async () => {
  const property = fc.property(fc.oneof(value, block), (raw) => {
    const problems: Problem[] = [];
    const kept = prune(ConfigBlock, raw, "", problems) ?? {};
    const closed = JSON.parse(JSON.stringify(kept), (_, item) =>
      Array.isArray(item) ? item.filter((one) => one !== null) : item,
    );
    expect(Check(ConfigBlock, closed)).toBe(true);
    expect(problems.every(({ kind }) => kind === "unknown-key")).toBe(Check(ConfigBlock, raw));
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});
