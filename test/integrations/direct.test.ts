// One story on one real gateway, with the installed command: each test goes on from the last.
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { DirectOutput } from "../../schemas/output/direct.ts";
import { DoctorReport } from "../../schemas/output/doctor.ts";
import { stateDatabase } from "../../src/config/host-stores/places.ts";
import { HostReader } from "../../src/config/host-stores/reader.ts";
import { NOBODY } from "../../src/integrations/direct/order.ts";
import type { Store } from "../../src/pool/store/index.ts";
import { configText } from "../cli/setup/world.ts";
import { StandInApi, tokenOf } from "../support/api/index.ts";
import { freePort, Gateway, hostSettings } from "../support/gateway.ts";
import { Home } from "../support/home.ts";
import { installCommand } from "../support/installed.ts";
import { reportOf } from "../support/report.ts";
import { until } from "../support/until.ts";

const HOUR = 3_600_000;
const MODEL = "claude-opus-5";
const [A, B] = ["a", "b"].map((id) => `anthropic:multi-clawd-${id}`);

vi.setConfig({ testTimeout: 300_000 });

let api: StandInApi;
let home: Home;
let gateway: Gateway;
let command: string;
let store: Store;

async function cli(...args: string[]) {
  const result = await home.run(command, args);
  expect(`${result.stdout}${result.stderr}`).not.toContain("madeup");
  return result;
}

/** The host's auth store, as it is on disk. */
function stored() {
  const query = "SELECT value_json FROM config_machine_state WHERE state_key LIKE 'authProfiles.st%'";
  const rows = new HostReader().rows<[string]>(stateDatabase(home.paths), query) ?? [];
  return Object.assign({ profiles: {} }, ...rows.map(([json]) => JSON.parse(json)));
}
const orderBecomes = (...order: string[]) =>
  until(
    () => String(stored().order?.anthropic) === String(order),
    () => `the order ${order}, not ${stored().order?.anthropic}:\n${gateway.log.slice(-3000)}`,
  );
const reloads = (count: number) =>
  until(
    () => gateway.log.split("reload applied").length > count,
    () => `reload ${count}:\n${gateway.log.slice(-3000)}`,
    120_000,
  );
const limit = (id: string) =>
  store.facts.record(id, [{ kind: "refusal", at: Date.now(), window: "five_hour", resetsAt: Date.now() + HOUR }]);
const payer = async (session: string, model?: string) =>
  (await gateway.turn(session, "Who pays?", { model })).text.split(" ")[0];

beforeAll(async () => {
  api = await StandInApi.start();
  home = new Home(api);
  command = await installCommand(home);
  home.write(".openclaw/.env", `B_TOKEN=${tokenOf("b")}\n`);
  const ref = { id: "b", oauthTokenRef: { source: "env", provider: "default", id: "B_TOKEN" } };
  const accounts = [home.tokenLogin("a"), ref, home.login("folder")];
  home.login("native", { folder: ".claude" });
  const block = {
    accounts,
    pool: { accounts: ["a", "b", "folder"], strategy: "ordered" },
    monitor: { poll: false },
  };
  const onCli = {
    model: `anthropic/${MODEL}`,
    models: { [`anthropic/${MODEL}`]: { agentRuntime: { id: "claude-cli" } } },
  };
  gateway = new Gateway(home, await freePort());
  // The host loads the installed package where it is, and no plugin that the route does not need.
  const plugins = {
    load: { paths: [join(realpathSync(command), "..", "..")] },
    allow: ["multi-clawd", "anthropic"],
    slots: { memory: "none" },
    entries: { "multi-clawd": { enabled: true, config: block } },
  };
  const settings = hostSettings(gateway.port, {
    plugins,
    logging: { file: join(home.dir, "gateway.log") },
    models: { providers: { anthropic: { baseUrl: api.url, models: [] } } },
    agents: {
      ownership: "explicit",
      defaults: { utilityModel: "" },
      entries: { main: { model: `anthropic/${MODEL}` }, runtime: onCli },
    },
  });
  home.write(".openclaw/openclaw.json", settings);
  await gateway.start();
  store = home.store();
});

afterAll(async () => {
  await gateway?.stop();
  store?.database.close();
  await api?.close();
  home?.remove();
});

test("the named tokens are stored in pool order, reach no argument, and serve at once (rule 21)", async () => {
  const spy = `const { appendFileSync } = require("node:fs");
    appendFileSync(process.env.HOME + "/argv.log", JSON.stringify([process.argv, process.env]) + "\\n");`;
  const env = { NODE_OPTIONS: `--require ${home.write("spy.cjs", spy)}` };
  const args = ["direct", "sync", "b", "a", "--claude-cli", "follow", "--json"];
  const report = reportOf(DirectOutput, await home.run(command, args, { env }));
  expect(report).toMatchObject({ order: [A, B], written: true, gatewayTold: true });
  const started = readFileSync(join(home.dir, "argv.log"), "utf8");
  expect(started).toContain('"direct","sync"');
  expect(`${started}${configText(home)}`).not.toContain("madeup");
  expect(JSON.stringify(stored()).match(/sk-ant[\w-]+/g)).toEqual([tokenOf("a")]);
  await reloads(1);
  expect(await gateway.chat("first", "Who pays?")).toMatch(/^a answers/);
});

test("claude-cli goes on billing the native login, under either of its names (rule 1)", async () => {
  expect(await payer("new", `claude-cli/${MODEL}`)).toBe("native");
  // A chat message has one of our profiles chosen for it first, which claude-cli must still pass over.
  expect(await gateway.chat("new", "Who pays?", { agent: "runtime" })).toMatch(/^native answers/);
  // Its side questions do not, which is why the sync had to be told that claude-cli may follow.
  expect(await gateway.chat("new", "/btw Who pays?", { agent: "runtime" })).toMatch(/^a answers/);
});

test("the gateway moves a limited account down the order, and sessions stay where they are pinned", async () => {
  await gateway.rpc.call("sessions.patch", { key: "agent:main:pinned", model: `anthropic/${MODEL}@${A}` });
  limit("a");
  await orderBecomes(B, A);
  expect([await payer("second"), await payer("pinned")]).toEqual(["b", "a"]);
  expect(await gateway.chat("first", "And now?")).toMatch(/^a answers/);
  expect((await cli("explain")).stdout).toMatch(/direct route .* tries b, then a/s);
});

test("when every account would be paid for, none is billed (rule 10)", async () => {
  const [at, resetsAt] = [Date.now(), Date.now() + HOUR];
  for (const id of ["a", "b"]) {
    store.facts.record(id, [
      { kind: "success", at, model: MODEL },
      { kind: "reading", at, window: "five_hour", used: 1, resetsAt },
      { kind: "overage", at, available: true, inUse: true, resetsAt },
    ]);
  }
  await orderBecomes(NOBODY);
  await expect(payer("second")).rejects.toThrow("no usable profiles");
});

test("an edit that changes the order, here by allowing paid overage, leaves the gateway serving", async () => {
  await cli("config", "set", "pool.paidOverage", "last-resort");
  await reloads(2);
  await orderBecomes(A, B);
  expect(await payer("third")).toBe("a");
});

test("doctor finds a renewed token, says what claude-cli bills, and takes anthropic refs as pooled", async () => {
  await gateway.stop();
  home.tokenLogin("a", `\ufeff${tokenOf("renewed")}\r\n`);
  for (const id of ["a", "b"]) store.accounts.forget(id);
  limit("a");
  const { checks } = reportOf(DoctorReport, await cli("doctor", "--json"));
  expect(checks.find(({ id }) => id === "direct")?.results).toMatchObject([
    { level: "warn", message: "OpenClaw lacks a's current token", fix: "multi-clawd direct sync" },
    { level: "warn", message: expect.stringContaining("out of date") },
    { message: "New claude-cli sessions bill the native login" },
    { level: "info", message: expect.stringContaining("/btw and /compact bill the route's tokens") },
    { message: expect.stringContaining("paid usage") },
  ]);
  expect(JSON.stringify(checks)).not.toContain("agents.entries.main.model");
});
