// One story on one real gateway: each test goes on from the last.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { holderOf, MONITOR_DUTY } from "../../src/monitor/duty.ts";
import type { Store } from "../../src/pool/store/index.ts";
import { ageStore, ageUsageCache, MINUTE, polls, startDaemon } from "../monitor/world.ts";
import { StandInApi } from "../support/api/index.ts";
import { Gateway } from "../support/gateway.ts";
import { CLI, Home } from "../support/home.ts";
import { until } from "../support/until.ts";

vi.setConfig({ testTimeout: 300_000 });

let api: StandInApi;
let home: Home;
let gateway: Gateway;
let store: Store;
const posts: { raised: { kind: string }[]; withdrawn: { key: string }[]; content: string }[] = [];

const wait = <T>(probe: () => T, what: string) => until(probe, () => `${what}:\n${gateway.log.slice(-4000)}`, 100_000);
const toldKeys = () => store.deliveries.of("heartbeat")?.map(({ key }) => key) ?? [];

/** All that each heartbeat sent after the model's last answer. */
const heartbeats = () =>
  api.requests
    .map(({ body: { messages } }) =>
      JSON.stringify(messages.slice(messages.findLastIndex(({ role }: any) => role === "assistant") + 1)),
    )
    .filter((text) => text.includes("Anything to report?"));

/** With no channel to deliver to, a heartbeat that has run is reported as skipped too. */
const heartbeatsEnded = () =>
  gateway.rpc.events.filter(
    ({ event, payload }) => event === "heartbeat" && (payload.status !== "skipped" || payload.reason === "target-none"),
  ).length;

async function heartbeat(): Promise<void> {
  const before = heartbeatsEnded();
  await gateway.rpc.call("wake", { mode: "now", text: "Checking in." });
  await wait(() => heartbeatsEnded() > before, "a heartbeat");
}

beforeAll(async () => {
  api = await StandInApi.start();
  api.routes["/hook"] = (body) => posts.push(JSON.parse(body));
  home = new Home(api);
  const block = {
    accounts: [home.login("claw1"), home.login("claw2"), home.tokenLogin("claw3")],
    pool: { accounts: ["claw1", "claw2"] },
    monitor: { poll: false, webhookUrlFile: home.write("hook.url", `${api.url}/hook\n`) },
  };
  const heartbeat = { every: "1000h", target: "none", prompt: "Anything to report?" };
  gateway = await Gateway.launch(home, block, { agents: { defaults: { model: "clawd/claude-opus-5", heartbeat } } });
  store = home.store();
});

afterAll(async () => {
  await gateway?.stop();
  store?.database.close();
  await api?.close();
  home?.remove();
});

test("a polled reading hands a conversation over before the limit is hit, across a config reload", async () => {
  expect((await gateway.turn("work", "#one")).text).toBe("claw1 answers #one");
  expect(polls(api)).toEqual([]);

  api.account("claw1").use("five_hour", 0.96);
  ageStore(home, 10 * MINUTE);
  await gateway.reconfigure((block) => {
    block.monitor.poll = true;
  });
  await wait(() => store.facts.evidence().get("claw2")?.readings.length, "both polls");

  expect((await gateway.turn("work", "#two")).text).toBe("claw2 answers #one #two");
  expect(api.trail("#two")).toEqual(["claw2:200"]);
  expect(store.moves.latest(9)).toMatchObject([{ reason: "claw1 has used 96% of its 5-hour window" }]);
  expect(polls(api)).toEqual(["claw1", "claw2"]);
});

test("a new alert wakes the heartbeat and reaches its model once", async () => {
  await wait(() => toldKeys().length > 0 && heartbeatsEnded() > 0, "the alert");
  await heartbeat();
  expect(heartbeats().filter((text) => text.includes("claw1 has used 96% of its 5-hour window"))).toHaveLength(1);
  expect(heartbeats().at(-1)).not.toContain("96%");
});

test("/pool shows the figures and the reason, and calls no model", async () => {
  const before = api.requests.length;
  const text = await gateway.chat("work", "/pool");
  expect(text).toMatch(/claw1: near.*\n {2}5-hour {2}96% used/);
  expect(text).toContain("claw3: ready, not in the pool, never read");
  expect(text).toContain("The next turn goes to claw2 because it is the first healthy account in the list.");
  expect(text).not.toContain("example.com");
  expect(await gateway.chat("work", "/pool <b>`x`")).toBe("Usage: /pool [model]");
  expect(api.requests).toHaveLength(before);
});

test("with no model to be had, the webhook tells of it and a failed heartbeat loses nothing", async () => {
  for (const name of ["claw1", "claw2"]) api.account(name).exhaust();
  await expect(gateway.turn("work", "#three")).rejects.toThrow("No account can serve");
  await wait(() => posts.some(({ content }) => content.includes("No account of the pool can serve")), "the webhook");
  await heartbeat();
  expect(toldKeys()).toEqual(["usage:claw1:5-hour"]);
});

test("a newer success withdraws the alert (rule 7)", async () => {
  for (const name of ["claw1", "claw2"]) api.account(name).use("five_hour", 0.01);
  for (const name of ["claw1", "claw2"]) await gateway.turn(name, "Hello", { model: `${name}/claude-opus-5` });
  const withdrawn = () => posts.flatMap((post) => post.withdrawn.map(({ key }) => key)).sort();
  await wait(() => withdrawn().length === 3, "the withdrawals");
  expect(withdrawn()).toEqual(["exhausted:the pool:", "usage:claw1:5-hour", "usage:claw2:5-hour"]);
  expect(posts.flatMap(({ raised }) => raised)).toHaveLength(3);

  await heartbeat();
  await wait(
    () => heartbeats().join().includes("No longer true: claw1 has used 96% of its 5-hour window."),
    "that news",
  );
  expect(gateway.log).not.toContain("/hook");
});

test("/pool tells a sender who is not authorised nothing", async () => {
  const host = JSON.parse(readFileSync(home.paths.configFile, "utf8"));
  home.write(".openclaw/openclaw.json", { ...host, commands: { allowFrom: { "*": ["someone-else"] } } });
  // The host takes this up with no reload that could be waited for.
  const refusal = async () => [await gateway.chat("work", "/pool")].find((text) => !text.includes("claw1"));
  expect(await until(refusal, "/pool to be refused", 100_000, 1000)).toContain("requires authorization");
});

test("a daemon stands by while the gateway polls, and takes over when that stops", async () => {
  const onDuty = () => holderOf(store, MONITOR_DUTY, Date.now())?.role;
  await wait(() => onDuty() === "gateway", "the gateway's service");
  const daemon = startDaemon(home, [process.execPath, CLI]);
  await daemon.logs("Standing by");
  expect(onDuty()).toBe("gateway");

  await gateway.stop();
  api.others = [];
  ageStore(home, 10 * MINUTE);
  ageUsageCache(`${home.dir}/.claude-claw1`, 10 * MINUTE);
  await wait(() => polls(api).includes("claw1"), "the daemon's poll");
  expect(onDuty()).toBe("daemon");
});
