import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { admit } from "../../src/claude/admit.ts";
import { readOverview, type Viewpoint } from "../../src/claude/overview.ts";
import { checkConfig } from "../../src/config/check.ts";
import type { Fact } from "../../src/pool/evidence.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { openStore } from "../../src/pool/store/index.ts";
import type { Home } from "../support/home.ts";
import { scratchHome } from "../support/scratch.ts";

const NOW = Date.now();
const HOUR = 3_600_000;

const reading = (window: string, used: number, inHours: number, scope?: string): Fact => ({
  ...{ kind: "reading", at: NOW - 60_000, window, scope, used, resetsAt: NOW + inHours * HOUR },
});

function pool(home: Home, accounts: { id: string }[], file = home.paths.storeFile) {
  const { config } = checkConfig({ accounts, pool: { accounts: accounts.map(({ id }) => id) } }, home.paths);
  const store = openStore(file, { waitMs: 5000, onFault: (message) => expect.fail(message) });
  onTestFinished(() => store.database.close());
  const launch = (model: string, at: number) =>
    admit({
      ...{ store, members: config.accounts, policy: policyOf(config.pool), now: () => at },
      ...{ turn: { model, origin: "gateway" }, settings: { user: true }, resolveRef: async () => undefined },
    });
  return { store, launch, look: (at = NOW, viewpoint?: Viewpoint) => readOverview(store, config, at, viewpoint) };
}

describe("identity is account plus organisation (rule 18)", () => {
  test("one seat in two folders is one quota, named and counted once", async () => {
    const home = scratchHome();
    const { store, look } = pool(home, [home.login("a"), home.login("twin", { person: "a" }), home.login("b")]);
    store.facts.record("a", [reading("five_hour", 0.4, 2)]);
    store.facts.record("b", [reading("five_hour", 0.7, 3)]);
    const { accounts, pool: shown } = await look();
    expect(accounts.map(({ sameSeatAs }) => sameSeatAs)).toEqual([["twin"], ["a"], []]);
    expect(accounts[1].windows).toMatchObject([{ used: 0.4 }]);
    expect(shown?.capacity).toMatchObject({ seats: 2, serving: 2, usable: 0.9 });
  });

  test("a limit in one folder holds its twin too, so the turn goes to another seat", async () => {
    const home = scratchHome();
    const { store, look, launch } = pool(home, [home.login("a"), home.login("twin", { person: "a" }), home.login("b")]);
    store.facts.record("a", [{ kind: "refusal", at: NOW - 1, window: "five_hour", resetsAt: NOW + HOUR }]);
    expect((await look()).accounts.map(({ status }) => status.kind)).toEqual(["limited", "limited", "ready"]);
    expect(await launch("opus", NOW)).toMatchObject({ account: "b" });
  });

  test("one email in two organisations is two quotas", async () => {
    const home = scratchHome();
    const { store, look } = pool(home, [home.login("a"), home.login("work", { person: "a", organization: "acme" })]);
    store.facts.record("a", [reading("five_hour", 1, 2)]);
    const { accounts, pool: shown } = await look();
    expect(accounts.map(({ email, sameSeatAs, status }) => [email, sameSeatAs, status.kind])).toEqual([
      ["a@example.com", [], "limited"],
      ["a@example.com", [], "ready"],
    ]);
    expect(shown?.capacity).toMatchObject({ seats: 2, serving: 1, unread: 1, usable: 0 });
  });
});

describe("display and decision agree (rule 19)", () => {
  test("the account shown as next is launched, and one shown as out returns at the very time shown", async () => {
    const home = scratchHome();
    const entries = [home.login("a"), home.login("b")];
    const common = {
      at: fc.integer({ min: -8, max: 0 }).map((steps) => NOW + (steps * HOUR) / 60),
      window: fc.constantFrom("five_hour", "seven_day"),
      scope: fc.constantFrom(undefined, undefined, "fable"),
      resetsAt: fc.option(
        fc.integer({ min: -2, max: 90 }).map((hours) => NOW + hours * HOUR),
        { nil: undefined },
      ),
    };
    const fact = fc.oneof(
      fc.record({ ...common, kind: fc.constant("reading"), used: fc.constantFrom(0.2, 0.9, 1, 1.02) }),
      fc.record({ ...common, kind: fc.constant("refusal") }),
    );
    const facts = fc.array(fact, { maxLength: 4 }) as fc.Arbitrary<Fact[]>;
    const { store, look, launch } = pool(home, entries);
    let limits = 0;
    const agrees = fc.asyncProperty(facts, facts, fc.constantFrom("fable", "opus"), async (ofA, ofB, model) => {
      store.database.transact((sql) => sql("DELETE FROM facts").run());
      store.facts.record("a", ofA);
      store.facts.record("b", ofB);
      const { accounts, pool: shown } = await look(NOW, { model });
      const launched = await launch(model, NOW);
      expect(shown?.next).toBe(launched.kind === "serve" ? launched.account : undefined);
      for (const [index, { status, windows }] of accounts.entries()) {
        if (status.until === undefined) continue;
        limits += 1;
        const standing = async (at: number) => (await launch(model, at)).standings[index].status.kind;
        expect(await standing(status.until - 1)).toBe("limited");
        expect(await standing(status.until)).not.toBe("limited");
        expect(windows.some(({ used = 0 }) => used >= 1)).toBe(true);
      }
    });
    await fc.assert(agrees, { seed: 19, numRuns: 150 });
    expect(limits).toBeGreaterThan(50);
  });

  test("a refusal shows as a full window with the reset that is honoured, over an older reading", async () => {
    const home = scratchHome();
    const { store, look } = pool(home, [home.login("a")]);
    const refusal = { kind: "refusal", at: NOW, window: "five_hour" } as const;
    store.facts.record("a", [reading("five_hour", 0.5, 4), refusal]);
    const { accounts, pool: shown } = await look();
    expect(accounts[0]).toMatchObject({ status: { until: NOW + HOUR }, windows: [{ used: 1, resetsAt: NOW + HOUR }] });
    expect(shown?.capacity.firstReset?.at).toBe(NOW + HOUR);
  });

  test("a 5-hour reset is not shown as a return while the week is spent", async () => {
    const home = scratchHome();
    const { store, look } = pool(home, [home.login("a"), home.login("b")]);
    store.facts.record("a", [reading("five_hour", 1, 1), reading("seven_day", 1, 50)]);
    store.facts.record("b", [reading("five_hour", 0.5, 3), reading("seven_day", 0.75, 20)]);
    expect((await look()).pool?.capacity).toEqual({
      ...{ seats: 2, serving: 1, unread: 0, usable: 0.25, fiveHourLeft: 0.5, weeklyLeft: 0.25 },
      firstReset: { account: "b", window: "5-hour", at: NOW + 3 * HOUR },
      lastReset: { account: "a", window: "weekly", at: NOW + 50 * HOUR },
    });
  });

  test("an account that a launch would pass over is not shown as next", async () => {
    const home = scratchHome();
    const entries = [home.login("gone"), home.tokenLogin("empty", ""), home.login("keyed"), home.login("ok")];
    const { look, launch } = pool(home, entries);
    rmSync(join(home.dir, ".claude-gone", ".credentials.json"));
    home.write(".claude-keyed/settings.json", { apiKeyHelper: "echo key" });
    expect((await look()).pool).toMatchObject({ next: "ok", capacity: { serving: 1 } });
    expect(await launch("opus", NOW)).toMatchObject({ account: "ok" });
  });
});

describe("a login counts as verified only with proof", () => {
  const expired = { expiresAt: NOW - 30 * HOUR };
  const served = (hoursAgo: number): Fact => ({ kind: "success", at: NOW - hoursAgo * HOUR, model: "opus" });
  const rejected: Fact = { kind: "login-failure", at: NOW - 2 * HOUR, cause: "rejected", detail: "401" };

  test.each<[string, object, Fact[], string]>([
    ["an unexpired access token", {}, [], "verified"],
    ["an expired one", expired, [], "unverified"],
    ["an expired one and a usage poll", expired, [reading("five_hour", 0.1, 2)], "unverified"],
    ["a turn after expiry, 23 hours ago", expired, [served(23)], "verified"],
    ["a turn after expiry, 25 hours ago", expired, [served(25)], "unverified"],
    ["a turn before expiry", { expiresAt: NOW - HOUR }, [served(2)], "unverified"],
    ["a failure, though the token is unexpired and the file is newer", {}, [rejected], "failed"],
    ["a failure, then a turn", {}, [rejected, served(1)], "verified"],
    ["blanked tokens", { accessToken: "", refreshToken: "" }, [], "missing"],
    ["a passed lapse date", { ...expired, refreshTokenExpiresAt: NOW - HOUR }, [served(3)], "lapsed"],
  ])("%s", async (_, credential, facts, state) => {
    const home = scratchHome();
    const { store, look } = pool(home, [home.login("a", { credential })]);
    store.facts.record("a", facts);
    expect((await look()).accounts[0].login.state).toBe(state);
  });

  test("a twin's turn proves nothing about this folder's login", async () => {
    const home = scratchHome();
    const { store, look } = pool(
      home,
      ["a", "twin"].map((id) => home.login(id, { person: "a", credential: expired })),
    );
    store.facts.record("a", [served(1)]);
    expect((await look()).accounts.map(({ login }) => login.state)).toEqual(["verified", "unverified"]);
  });
});
