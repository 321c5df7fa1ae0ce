import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { setAside } from "../../../src/pool/store/file.ts";
import { openStore } from "../../../src/pool/store/index.ts";
import type { Home } from "../../support/home.ts";
import { scratchHome } from "../../support/scratch.ts";
import { until } from "../../support/until.ts";

const STORE = ".openclaw/state/multi-clawd/pool.sqlite";
const REFUSAL = { kind: "refusal", at: 5, window: "five_hour" } as const;

function open(file: string) {
  const faults: string[] = [];
  const store = openStore(file, { waitMs: 0, onFault: (message) => faults.push(message) });
  onTestFinished(() => store.database.close());
  /** Records a refusal, and returns what a choice would then see. */
  const refuse = () => {
    store.facts.record("a", [REFUSAL]);
    return store.facts.evidence().get("a")?.refusals;
  };
  return { store, faults, refuse };
}

const writer = (home: Home, name: string, count: number, waitMs: number) =>
  home.run(process.execPath, [
    join(import.meta.dirname, "writer.ts"),
    home.paths.storeFile,
    name,
    `${count}`,
    `${waitMs}`,
  ]);

test("the store is private, in WAL mode, and shows one process's facts to another at once", () => {
  const home = scratchHome();
  const other = open(home.paths.storeFile).store;
  expect(other.facts.evidence().size).toBe(0);
  open(home.paths.storeFile).refuse();
  expect(other.facts.evidence().get("a")?.refusals).toEqual([REFUSAL]);
  const modeOf = (name: string) => [name, (statSync(join(home.paths.stateDir, name)).mode & 0o777).toString(8)];
  expect(Object.fromEntries([".", ...readdirSync(home.paths.stateDir)].map(modeOf))).toEqual({
    ".": "700",
    "pool.sqlite": "600",
    "pool.sqlite-shm": "600",
    "pool.sqlite-wal": "600",
  });
});

test("32 processes that create and write the store at once lose nothing", async () => {
  const home = scratchHome();
  const results = await Promise.all(
    Array.from({ length: 32 }, (_, index) => writer(home, `a${index}`, 25, index % 2 ? 0 : 2000)),
  );
  expect(results.map(({ stderr, exitCode }) => stderr || exitCode)).toEqual(Array(32).fill(0));
  expect([...home.store().facts.evidence().values()].map(({ successes }) => successes.length)).toEqual(
    Array(32).fill(25),
  );
});

test("a kill -9 in the middle of writing leaves whole changes only", async () => {
  const home = scratchHome();
  for (const name of ["a", "b", "c"]) {
    const child = writer(home, name, 1e6, 2000);
    await once(child.stdout!, "data");
    child.kill("SIGKILL");
    await child;
    const { successes, signIn } = home.store().facts.evidence().get(name)!;
    expect(successes).toHaveLength(signIn!.at);
  }
});

test("a corrupt store is set aside, not deleted (rule 20)", () => {
  const home = scratchHome();
  const { faults, refuse } = open(home.write(STORE, "not a database, ".repeat(99)));
  expect(refuse()).toEqual([REFUSAL]);
  expect(faults).toHaveLength(1);
  expect(readFileSync(/at (\S+),/.exec(faults[0])![1], "utf8")).toContain("not a database");
  expect(home.store().facts.evidence().size).toBe(1);
});

test("a process that had the store open follows it when another sets it aside", () => {
  const { storeFile } = scratchHome().paths;
  const gateway = open(storeFile);
  gateway.refuse();
  setAside(storeFile);
  const terminal = open(storeFile).store;
  terminal.facts.record("b", [REFUSAL]);
  gateway.store.facts.record("c", [REFUSAL]);
  for (const store of [gateway.store, terminal]) expect([...store.facts.evidence().keys()]).toEqual(["b", "c"]);
});

test("a change that can never be written holds up no other", () => {
  const home = scratchHome();
  const { store, faults, refuse } = open(home.paths.storeFile);
  store.database.write((sql) => sql("INSERT INTO facts (account) VALUES (NULL)").run());
  refuse();
  expect(faults).toEqual([expect.stringContaining("NOT NULL")]);
  expect(home.store().facts.evidence().size).toBe(1);
});

test("a kill -9 in the middle of a migration leaves the old version whole", async () => {
  const home = scratchHome();
  const { storeFile } = home.paths;
  open(storeFile).refuse();
  const child = home.run(process.execPath, [join(import.meta.dirname, "migrator.ts"), storeFile]);
  const size = () => statSync(`${storeFile}-wal`).size;
  const before = size();
  await until(() => size() > before + 1e6, "the migration to write", undefined, 5);
  child.kill("SIGKILL");
  await child;
  expect(home.store().facts.evidence().get("a")?.refusals).toEqual([REFUSAL]);
});

test("a store that a newer version migrates while it is open is written no more", () => {
  const { storeFile } = scratchHome().paths;
  const { store, faults, refuse } = open(storeFile);
  refuse();
  const newer = new Sqlite(storeFile).exec("PRAGMA user_version = 99");
  onTestFinished(() => void newer.close());
  store.facts.record("b", [REFUSAL]);
  expect(faults).toEqual([expect.stringContaining("newer multi-clawd")]);
  expect(newer.prepare("SELECT account FROM facts").pluck().all()).toEqual(["a"]);
});

test("a store from a newer version is left untouched, and turns go on without it (rule 20)", () => {
  const file = scratchHome().write(STORE, "");
  new Sqlite(file).exec("CREATE TABLE novel (x); PRAGMA user_version = 99").close();
  const before = readFileSync(file);
  const { faults, refuse } = open(file);
  expect(refuse()).toEqual([REFUSAL]);
  expect(faults).toEqual([expect.stringContaining("newer multi-clawd")]);
  expect(readFileSync(file)).toEqual(before);
});

test("a folder that cannot be made is reported once, and evidence still counts (rule 20)", () => {
  const { faults, refuse } = open(join(scratchHome().write("file", ""), "pool.sqlite"));
  expect([refuse(), refuse()]).toEqual([[REFUSAL], [REFUSAL]]);
  expect(faults).toEqual([expect.stringContaining("cannot be used")]);
});

test("on a full disk evidence still counts, and is written once there is room (rule 20)", () => {
  const home = scratchHome();
  const { store, faults, refuse } = open(home.paths.storeFile);
  const limitPages = (pages: number) => store.database.read((sql) => sql(`PRAGMA max_page_count = ${pages}`).get(), 0);
  limitPages(1);
  store.facts.record("b", [{ kind: "login-failure", at: 1, cause: "missing", detail: "x".repeat(50_000) }]);
  expect(refuse()).toEqual([REFUSAL]);
  expect(faults).toEqual([expect.stringContaining("disk is full")]);
  limitPages(99_999);
  store.database.close();
  expect([...home.store().facts.evidence().keys()]).toEqual(["a", "b"]);
});
