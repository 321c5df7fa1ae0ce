import { readFileSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { admit } from "../../src/claude/admit.ts";
import { readIdentity } from "../../src/claude/identity.ts";
import { factsOfUsage } from "../../src/claude/usage.ts";
import { currentAlerts } from "../../src/monitor/alerts.ts";
import { nextPollAt } from "../../src/monitor/budget.ts";
import type { Monitor } from "../../src/monitor/monitor.ts";
import { readOutlook } from "../../src/monitor/outlook.ts";
import { refreshUsage } from "../../src/monitor/refresh.ts";
import { policyOf } from "../../src/pool/policy.ts";
import type { Attempt } from "../../src/pool/store/attempts.ts";
import { FAULTS } from "../support/api/index.ts";
import type { LoginOptions } from "../support/home.ts";
import { scratchWorld } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { ageStore, ageUsageCache, HOUR, MINUTE, monitorIn, polls, reading } from "./world.ts";

async function oneAccount(login?: LoginOptions) {
  const { api, home } = await scratchWorld();
  const block = { accounts: [home.login("a", login)] };
  const monitor = monitorIn(home, block);
  const letTimePass = (ms: number) => {
    ageStore(home, ms);
    ageUsageCache(monitor.config.accounts[0].folder, ms);
  };
  const seen = () => readOutlook(monitor.store, monitor.config, Date.now()).accounts[0];
  return { api, home, block, monitor, letTimePass, seen };
}

const refresh = (monitor: Monitor, intervalMs?: number) =>
  refreshUsage(monitor, monitor.config.accounts, { intervalMs });

test("a poll reads every window through Claude Code, with no model request", async () => {
  const { api, monitor, seen } = await oneAccount({ folder: ".claude" });
  api.account("a").use("five_hour", 0.47).use("seven_day_overage_included", 0.77).use("seven_day_sonnet", 0.05);
  expect(await refresh(monitor)).toEqual([{ account: "a", outcome: "read" }]);
  expect(Object.fromEntries(seen().windows.map(({ name, used }) => [name, used]))).toEqual({
    "5-hour": 0.47,
    weekly: 0.2,
    "Fable weekly": 0.77,
    "Sonnet weekly": 0.05,
  });
  expect(seen().windows[0].resetsAt).toBe(api.account("a").windows.five_hour?.resetsAt);
  expect(api.requests).toEqual([]);
});

test("a failed poll changes only the reading's age (rule 8)", async () => {
  const { api, monitor, letTimePass, seen } = await oneAccount();
  api.account("a").use("five_hour", 0.47).use("seven_day", 0.07);
  await refresh(monitor);
  letTimePass(10 * MINUTE);
  const before = seen();
  api.account("a").usageStatus = 429;

  expect(await refresh(monitor)).toMatchObject([{ outcome: "failed" }]);
  expect(polls(api)).toHaveLength(2);
  expect(seen()).toMatchObject({ status: { kind: "ready" }, windows: [{ used: 0.47 }, { used: 0.07 }] });
  expect(seen().pollProblem).toBe("the provider gave no current figures");
  expect(seen().windows[0].readAt - before.windows[0].readAt).toBeLessThan(MINUTE);

  letTimePass(6 * MINUTE);
  expect(await refresh(monitor, 5 * MINUTE)).toMatchObject([{ outcome: "skipped" }]);
});

test("a poll begun before a refusal and landing after it does not clear it (rule 6)", async () => {
  const { api, monitor, seen } = await oneAccount();
  api.routes["/api/oauth/usage"] = () => {
    const [at, resetsAt] = [Date.now(), Date.now() + HOUR];
    const refusal = { kind: "refusal", window: "five_hour", at, resetsAt } as const;
    monitor.store.facts.record("a", [refusal, reading("five_hour", 1, at, resetsAt)]);
    return api.account("a").usage();
  };
  expect(await refresh(monitor)).toMatchObject([{ outcome: "read" }]);
  expect(seen()).toMatchObject({ status: { kind: "limited" }, windows: [{ used: 1 }, { used: 0.2 }] });
  expect(monitor.store.facts.evidence().get("a")?.readings[0].used).toBe(1);
});

test("a poll does not deny that an account is on paid overage (rule 10)", async () => {
  const { api, monitor } = await oneAccount();
  api.account("a").overage = true;
  const [at, resetsAt] = [Date.now() - MINUTE, Date.now() + HOUR];
  monitor.store.facts.record("a", [{ kind: "overage", at, available: true, inUse: true, scope: "opus", resetsAt }]);
  expect(await refresh(monitor)).toMatchObject([{ outcome: "read" }]);
  expect(monitor.store.facts.evidence().get("a")?.overage?.inUse).toBe(true);
});

test("a parked login that the provider has ended raises one alert, until a new sign-in (rule 17)", async () => {
  const { api, home, monitor, seen } = await oneAccount();
  const alerts = (ahead = 0) => currentAlerts(monitor.config, monitor.store.facts.evidence(), Date.now() + ahead);
  api.account("a").fault = FAULTS.deadLogin;
  expect(await refresh(monitor)).toMatchObject([{ outcome: "failed", detail: "not signed in" }]);
  expect(seen().status.kind).toBe("benched");
  expect(alerts(HOUR)).toMatchObject([{ kind: "dead-login", text: expect.stringContaining("multi-clawd login a") }]);

  api.reset();
  ageStore(home, HOUR);
  expect(await refresh(monitor)).toMatchObject([{ outcome: "skipped" }]);
  expect(api.others).toEqual([]);

  // A file's time is coarser than the clock's.
  const failedAt = monitor.store.facts.evidence().get("a")?.loginFailure?.at ?? 0;
  await until(() => statSync(`${home.login("a").configDir}/.credentials.json`).ctimeMs > failedAt + 1, "a sign-in");
  expect(await refresh(monitor)).toMatchObject([{ outcome: "read" }]);
  expect(alerts()).toEqual([]);
});

test("a poll never lifts an auth failure, even by renewing the token", async () => {
  const { monitor, seen } = await oneAccount({ credential: { expiresAt: 1 } });
  const credentials = () => readFileSync(`${monitor.config.accounts[0].folder}/.credentials.json`, "utf8");
  const before = credentials();
  monitor.store.facts.record("a", [{ kind: "login-failure", at: Date.now() + 5, cause: "forbidden", detail: "no" }]);
  await refresh(monitor);
  expect(credentials()).toBe(before);
  expect(seen().status.kind).toBe("benched");
});

test("processes, and folders that hold one seat, share one budget; a setup token is never polled", async () => {
  const { api, home } = await scratchWorld();
  const block = { accounts: [home.login("a"), home.login("twin", { person: "a" }), home.tokenLogin("token")] };
  const results = await Promise.all([1, 2, 3].map(() => refresh(monitorIn(home, block))));
  expect(results.flat().filter(({ outcome }) => outcome !== "skipped")).toHaveLength(1);
  expect(polls(api)).toEqual(["a"]);
  expect(api.others.filter(({ account }) => account === "token")).toEqual([]);
});

test("an account that a turn has just read is not polled", async () => {
  const { api, monitor } = await oneAccount();
  monitor.store.facts.record("a", [reading("five_hour", 0.3, Date.now() - MINUTE, Date.now() + HOUR)]);
  expect(await refresh(monitor, 5 * MINUTE)).toMatchObject([{ outcome: "skipped" }]);
  expect(api.others).toEqual([]);
});

test("a clock that was set back a year stops polling for one interval at most, and new readings count", async () => {
  const { api, monitor, letTimePass, seen } = await oneAccount();
  await refresh({ ...monitor, now: () => Date.now() + 8760 * HOUR });
  monitor.store.facts.record("a", [reading("five_hour", 0.1, Date.now() + 8760 * HOUR)]);
  await refresh(monitor, 5 * MINUTE);
  letTimePass(11 * MINUTE);
  api.account("a").use("five_hour", 0.6);
  expect(await refresh(monitor, 5 * MINUTE)).toMatchObject([{ outcome: "read" }]);
  expect(seen().windows[0]).toMatchObject({ name: "5-hour", used: 0.6 });
});

test("a success from before the clock was set back hides no later refusal, and the user's pin stays", async () => {
  const { monitor } = await oneAccount();
  const { store, config, now } = monitor;
  const [at, ahead] = [now(), now() + 8760 * HOUR];
  const pin = { ...(await readIdentity(config.accounts[0], ahead))!, kind: "pin" } as const;
  const refusal = { kind: "refusal", window: "five_hour", at, resetsAt: at + HOUR } as const;
  store.facts.record("a", [{ kind: "success", at: ahead, model: "opus-5" }, refusal, pin]);
  const turn = { model: "claude-opus-5", origin: "terminal" } as const;
  const choice = await admit({
    ...monitor,
    members: config.accounts,
    policy: policyOf(undefined),
    turn,
    settings: { user: true },
  });
  expect(choice.kind).toBe("exhausted");
  expect(store.facts.evidence().get("a")?.pin).toEqual({ ...pin, at: expect.closeTo(at, -5) });
});

test("the user's ban on inessential traffic is obeyed, and named as the cause", async () => {
  const { api, monitor } = await oneAccount();
  const env = { ...monitor.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  expect((await refresh({ ...monitor, env }))[0].detail).toBe("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC is set");
  expect(polls(api)).toEqual([]);
});

test("each failure in a row doubles the wait, up to an hour", () => {
  const failures = (count: number) => Array.from({ length: count }, () => ({ at: 0, problem: "refused" }));
  const waits = [0, 1, 2, 3, 4, 5].map((count) =>
    nextPollAt([...failures(count), { at: 0, problem: null }], 5 * MINUTE),
  );
  expect(waits.map((ms) => ms / MINUTE)).toEqual([5, 10, 20, 40, 60, 60]);
});

test("however it is asked, an account gets at most 20 polls in any hour", async () => {
  const asks = fc.array(fc.integer({ min: 0, max: 3 * MINUTE }), { minLength: 150, maxLength: 300 });
  const property = fc.property(asks, (gaps) => {
    const history: Attempt[] = [];
    let now = 0;
    for (const gap of gaps) {
      now += gap;
      if (now >= nextPollAt(history)) history.unshift({ at: now, problem: null });
      expect(history.filter(({ at }) => at > now - HOUR).length).toBeLessThanOrEqual(20);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});

test("a usage answer of any shape gives only readings and the overage switch", async () => {
  const keys = fc.constantFrom("five_hour", "limits", "extra_usage", "utilization", "resets_at", "seven_day_x", "new");
  const property = fc.property(fc.anything({ key: keys, maxDepth: 3 }), (usage) =>
    factsOfUsage(usage, 1).every((fact) => fact.kind === "overage" || (fact.kind === "reading" && fact.used! >= 0)),
  );
  await fc.assert(property, { seed: 4, numRuns: 500 });
  const odd = { five_hour: { utilization: 0, resets_at: null }, seven_day: null, novelty: { utilization: 100 } };
  expect(factsOfUsage(odd, 1)).toEqual([{ kind: "reading", at: 1, window: "five_hour", used: 0 }]);
});
