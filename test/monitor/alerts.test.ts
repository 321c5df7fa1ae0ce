import { expect, test } from "vitest";
import { checkConfig } from "../../src/config/check.ts";
import { findPaths } from "../../src/config/paths.ts";
import { currentAlerts } from "../../src/monitor/alerts.ts";
import { type Fact, gatherAll } from "../../src/pool/evidence.ts";
import { HOUR, MINUTE, reading } from "./world.ts";

const NOW = Date.UTC(2027, 0, 4, 12);
const used = (share: number, scope?: string) =>
  reading(scope ? "seven_day" : "five_hour", share, NOW, NOW + HOUR, scope);
const refusal = (scope?: string): Fact => ({
  kind: "refusal",
  at: NOW,
  window: scope ? "seven_day" : "five_hour",
  scope,
  resetsAt: NOW + HOUR,
});
const success: Fact = { kind: "success", at: NOW + 1, model: "opus-5" };
const dead: Fact = { kind: "login-failure", at: NOW, cause: "rejected", detail: "revoked" };
const signIn: Fact = { kind: "sign-in", at: NOW + 1 };
const lapses = (hours: number): Fact => ({ kind: "login-expiry", at: NOW, expiresAt: NOW + hours * HOUR });
const overage = (inUse: boolean): Fact => ({ kind: "overage", at: NOW, available: true, inUse, resetsAt: NOW + HOUR });
const seat: Fact = { kind: "identity", at: NOW, seat: "same" };

interface Case {
  a?: Fact[];
  b?: Fact[];
  block?: object;
  pool?: object;
  afterMs?: number;
}

function alertsOf({ a = [], b = [], block, pool, afterMs = MINUTE }: Case) {
  const accounts = ["a", "b"].map((id) => ({ id, configDir: id }));
  const raw = { accounts, pool: { accounts: ["a", "b"], ...pool }, ...block };
  const { config } = checkConfig(raw, findPaths({ HOME: "/nowhere" }));
  return currentAlerts(config, gatherAll(new Map(Object.entries({ a, b }))), NOW + afterMs);
}

const ladder = { degrade: { ladder: ["claude-opus-5", "claude-sonnet-5"] } };
const both = (...facts: Fact[]) => ({ a: facts, b: facts });

test.each<[string, Case, string[]]>([
  ["94% is no alert", { a: [used(0.94)] }, []],
  ["95% is", { a: [used(0.95)] }, ["usage a"]],
  ["the level is a setting", { a: [used(0.6)], block: { monitor: { alertThreshold: 0.5 } } }, ["usage a"]],
  ["a full window and its refusal are one alert", { a: [used(1), refusal()] }, ["usage a"]],
  ["a passed reset ends it (rule 7)", { ...both(used(1), refusal()), afterMs: HOUR }, []],
  ["a newer success ends it (rule 7)", both(refusal(), success), []],
  ["one seat in two folders is one alert (rule 18)", { a: [seat, used(0.96)], b: [seat] }, ["usage a"]],
  ["the pool is exhausted", both(refusal()), ["exhausted", "usage a", "usage b"]],
  [
    "a due re-test does not end that",
    { ...both(refusal()), afterMs: 30 * MINUTE },
    ["exhausted", "usage a", "usage b"],
  ],
  [
    "a pool that waits for a manual move is not exhausted",
    { a: [refusal()], pool: { strategy: "manual" } },
    ["usage a"],
  ],
  ["a model is exhausted", both(refusal("fable")), ["exhausted", "usage a", "usage b"]],
  ["the tier is degraded", { ...both(refusal("fable")), pool: ladder }, ["degraded", "usage a", "usage b"]],
  [
    "the last rung has nowhere to go",
    { ...both(refusal("sonnet")), pool: ladder },
    ["exhausted", "usage a", "usage b"],
  ],
  ["a dead login outlasts its bench (rule 17)", { a: [dead], afterMs: HOUR }, ["dead-login a"]],
  ["dead logins exhaust the pool", { ...both(dead), afterMs: HOUR }, ["exhausted", "dead-login a", "dead-login b"]],
  ["a new sign-in ends it (rule 17)", { a: [dead, signIn] }, []],
  ["a login lapses in two days", { a: [lapses(48)], b: [lapses(100)] }, ["login-lapsing a"]],
  ["a new sign-in ends that too", { a: [lapses(48), signIn] }, []],
  ["paid overage is in use", { a: [overage(true)] }, ["paid-overage a"]],
  ["paid overage that is only on offer is not", { a: [overage(false), used(1)] }, ["usage a"]],
  [
    "a disabled account is quiet",
    { a: [dead, used(1)], block: { accounts: [{ id: "a", native: true, enabled: false }] } },
    [],
  ],
  [
    "a project runs out alone (rule 16)",
    { b: [refusal()], block: { projects: [{ name: "acme", dirs: ["/acme"], accounts: ["b"] }] } },
    ["exhausted", "usage b"],
  ],
])("alerts: %s", (_, given, expected) => {
  expect(alertsOf(given).map(({ kind, account = "" }) => `${kind} ${account}`.trim())).toEqual(expected);
});

test("reserves that stop every gateway turn exhaust the pool, and the alert says so", () => {
  const block = { accounts: ["a", "b"].map((id) => ({ id, configDir: id, reserve: 0.2 })) };
  expect(alertsOf({ a: [used(0.8)], block })).toEqual([]);
  expect(alertsOf({ ...both(used(0.8)), block })).toMatchObject([
    {
      kind: "exhausted",
      text: expect.stringMatching(/^No account of the pool can serve outside its reserve; a is back in 59m/),
    },
  ]);
  expect(alertsOf({ ...both(used(0.8, "opus")), block, pool: ladder })).toMatchObject([{ kind: "degraded" }]);
});

test("an alert keeps its key from 95% to the refusal", () => {
  const keys = [[used(0.95)], [used(0.99)], [refusal()]].map((a) => alertsOf({ a })[0].key);
  expect(new Set(keys).size).toBe(1);
});

test("a degraded tier names both models", () => {
  const [alert] = alertsOf({ ...both(refusal("opus")), pool: ladder });
  expect(alert.text).toBe("No account of the pool can serve claude-opus-5, so turns step down to claude-sonnet-5.");
});
