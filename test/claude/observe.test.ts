import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Observer } from "../../src/claude/observe.ts";
import { parseWindow } from "../../src/claude/windows.ts";
import { gather } from "../../src/pool/evidence.ts";
import { modelOf } from "../../src/pool/model.ts";
import { policyOf } from "../../src/pool/policy.ts";
import { standingOf } from "../../src/pool/standing.ts";
// What Claude Code 2.1.358 printed against a stand-in API, cut down to the fields that we read.
import captured from "./fixtures/records.json" with { type: "json" };

const NOW = 1_798_910_000_000;

function observe(records: any[], model = "claude-opus-5") {
  const observer = new Observer(model, NOW - 1);
  const evidence = gather(records.flatMap((record) => observer.read(record, NOW)));
  const statusFor = (asked: string) =>
    standingOf({ id: "a", enabled: true }, evidence, modelOf(asked), policyOf(), NOW).status;
  return { failure: observer.failure, evidence, statusFor };
}

test.for([
  ["ok-configdir", "opus", undefined, "ready", "ready"],
  ["ok-no-headers", "opus", undefined, "ready", "ready"],
  ["ok-scoped-windows", "fable", undefined, "ready", "ready"],
  ["ok-on-overage", "opus", undefined, "paid", "paid"],
  ["warn-5h", "opus", undefined, "near", "near"],
  ["warn-7d", "opus", undefined, "ready", "ready"],
  ["high-no-threshold", "opus", undefined, "near", "near"],
  ["429-five_hour", "opus", "limit", "limited", "limited"],
  ["429-seven_day", "opus", "limit", "limited", "limited"],
  ["transcript-refused-row", "opus", "limit", "limited", "limited"],
  ["429-fable", "fable", "limit", "limited", "ready"],
  ["429-opus", "opus", "limit", "limited", "ready"],
  ["429-sonnet", "sonnet", "limit", "limited", "ready"],
  ["429-unknown-claim", "fable", "limit", "limited", "ready"],
  ["429-overage", "fable", "limit", "limited", "ready"],
  ["429-plain-retries0", "opus", "other", "ready", "ready"],
  ["500", "opus", "other", "ready", "ready"],
  ["529-retries0", "opus", "other", "ready", "ready"],
  ["400-credit", "opus", "other", "ready", "ready"],
  ["400-extra-usage", "opus", "other", "ready", "ready"],
  ["400-org-disabled", "opus", "other", "ready", "ready"],
  ["402-billing", "opus", "other", "ready", "ready"],
  ["403-permission", "opus", "other", "ready", "ready"],
  ["403-org-oauth", "opus", "forbidden", "benched", "benched"],
  ["401-dir", "opus", "login", "benched", "benched"],
  ["403-revoked", "opus", "login", "benched", "benched"],
  ["expired-invalid_grant", "opus", "login", "benched", "benched"],
  ["expired-offline", "opus", "login", "benched", "benched"],
  ["not-logged-in", "opus", "login", "benched", "benched"],
] as const)(
  "%s on %s fails as %s, and leaves that family %s and others %s (rules 3, 4, 5, 17)",
  ([name, family, kind, own, other]) => {
    const { failure, statusFor } = observe(captured[name], `claude-${family}-5`);
    expect([failure?.kind, statusFor(`claude-${family}-5-1`).kind, statusFor("haiku").kind]).toEqual([
      kind,
      own,
      other,
    ]);
  },
);

test("a limit lasts until the reset that Claude Code reported", () => {
  expect(observe(captured["429-five_hour"]).statusFor("opus")).toMatchObject({ until: 1_798_916_154_000 });
});

test("an account out of paid credit is back when its plan window resets", () => {
  const [event] = captured["429-five_hour"];
  expect(observe([event, ...captured["429-overage"].slice(1)]).statusFor("opus")).toMatchObject({
    until: 1_798_916_154_000,
  });
});

test("a subagent's limit does not end the turn", () => {
  expect(observe([{ ...captured["429-sonnet"][1], parent_tool_use_id: "toolu_1" }]).failure).toBeUndefined();
});

test.for([
  "Failed to refresh OAuth token: can't save to the Keychain.",
  "OAuth access token could not be refreshed: another Claude Code process is holding the refresh lock",
])("a busy login is not a dead one: %s (rule 17)", (text) => {
  const record = { type: "assistant", error: "authentication_failed", message: { content: [{ text }] } };
  expect(observe([record]).statusFor("opus").kind).toBe("ready");
});

test.for([
  ["five_hour", { window: "five_hour" }],
  ["seven_day_opus", { window: "seven_day", scope: "opus" }],
  ["seven_day_opus_4_8", { window: "seven_day", scope: "opus-4-8" }],
  ["seven_day_overage_included", { window: "seven_day", scope: "fable" }],
  ["one_month", { window: "one_month" }],
  ["iguana_necktie", undefined],
] as const)("the window %s is %j", ([name, parsed]) => {
  expect(parseWindow(name)).toEqual(parsed);
});

test("a full window that a newer Claude Code invents blocks no model it does not name", () => {
  const full = { utilization: 1, resetsAt: NOW / 1000 + 60 };
  const info = { unifiedWindows: { seven_day_cowork: full, iguana_necktie: full, ["__proto__"]: full } };
  expect(observe([{ type: "rate_limit_event", rate_limit_info: info, novel: [1] }]).statusFor("opus").kind).toBe(
    "ready",
  );
});

test("a real record with any one field replaced by junk still gives sound facts", async () => {
  const pathsIn = (value: any): string[][] =>
    Object.entries(typeof value === "object" && value ? value : {}).flatMap(([key, item]) => [
      [key],
      ...pathsIn(item).map((path) => [key, ...path]),
    ]);
  const records = Object.values(captured).flat();
  const mutated = fc
    .tuple(fc.constantFrom<any>(...records), fc.nat(), fc.jsonValue({ maxDepth: 2 }))
    .map(([record, pick, junk]) => {
      const copy = structuredClone(record);
      const path = pathsIn(copy)[pick % pathsIn(copy).length];
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)!] = junk;
      return copy;
    });
  await fc.assert(
    fc.property(mutated, (record) => {
      const { evidence, statusFor } = observe([record]);
      expect(JSON.stringify(evidence)).not.toContain(":null");
      const status: any = statusFor("opus");
      expect(status.until ?? NOW + 1).toSatisfy((until: number) => until > NOW && until < NOW + 401 * 86_400_000);
    }),
    { seed: 2, numRuns: 2000 },
  );
});
