import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../schemas/config/checked.ts";
import { SignIns, type StartSignIn } from "../../src/dashboard/sign-ins.ts";
import { configText } from "../cli/setup/world.ts";
import { tokenOf } from "../support/api/index.ts";
import { CLI, Home } from "../support/home.ts";
import { until } from "../support/until.ts";
import { startDashboard } from "./browser.ts";

const home = new Home();
let dashboard: Awaited<ReturnType<typeof startDashboard>>;
let config: string;

beforeAll(async () => {
  home.configure({ accounts: [home.login("a")], pool: { accounts: ["a"] }, monitor: { poll: false } });
  config = configText(home);
  dashboard = await startDashboard(home, CLI);
});
afterAll(async () => {
  await dashboard?.stop();
  home.remove();
});

async function ask(path: string, headers: object = {}, body?: unknown) {
  const { port, key } = dashboard;
  const options = { host: "127.0.0.1", port, path, method: body ? "POST" : "GET", agent: false };
  const sent = request({ ...options, headers: { authorization: `Bearer ${key}`, ...headers } });
  const [response] = await once(sent.end(body ? JSON.stringify(body) : undefined), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

test.each([
  ["no key", 401, { authorization: "" }],
  ["another key", 401, { authorization: `Bearer ${"A".repeat(32)}` }],
  ["another Host", 403, { host: "dashboard.example:80" }],
  ["a Host that only begins like ours", 403, { host: "127.0.0.1.dashboard.example:80" }],
  ["another Origin", 403, { origin: "https://dashboard.example" }],
  ["the Origin of another port", 403, { origin: "http://127.0.0.1:1" }],
  ["a sandboxed page's Origin", 403, { origin: "null" }],
])("a request with %s gets no data and does nothing", async (_, status, headers) => {
  const answers = [
    await ask("/api/state", headers),
    await ask("/api/history", headers),
    await ask("/api/key", headers, {}),
    await ask("/api/action", headers, { kind: "disable", account: "a" }),
  ];
  expect(answers.map((answer) => answer.status)).toEqual(Array(4).fill(status));
  expect(configText(home)).toBe(config);
});

test("the key gives the data, and the page itself holds none and may load nothing from elsewhere", async () => {
  expect((await ask("/api/state", { origin: dashboard.origin })).text).toContain("a@example.com");
  const page = await ask("/", { authorization: "" });
  expect([page.status, page.text.includes(dashboard.key)]).toEqual([200, false]);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect((await ask("/../multi-clawd.js")).status).toBe(404);
});

test.each([
  [400, { kind: "add", label: tokenOf("a") }],
  [400, { kind: "paste-code", code: tokenOf("a") }],
  [400, { kind: "disable", account: "nobody" }],
  [400, { kind: "constructor" }],
  [400, ["not", "an", "object"]],
  [413, { kind: "add", label: "x".repeat(20_000) }],
])("a bad action gets %i and changes nothing (%#)", async (status, body) => {
  const answer = await ask("/api/action", {}, body);
  expect([answer.status, answer.text.includes("madeup"), configText(home)]).toEqual([status, false, config]);
});

test.runIf(process.platform === "linux")("it listens on loopback only", () => {
  const port = Number(dashboard.port).toString(16).toUpperCase().padStart(4, "0");
  const listening = new RegExp(`(\\w+):${port} 0+:0000 0A`, "g");
  const sockets = readFileSync(`/proc/${dashboard.pid}/net/tcp`, "utf8");
  expect([...sockets.matchAll(listening)].map(([, address]) => address)).toEqual(["0100007F"]);
});

test("a port that is taken is named", async () => {
  expect(await home.cli(["dashboard", "--no-open", "--port", dashboard.port])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`Port ${dashboard.port} cannot be used`),
  });
});

test("a sign-in that passes its time limit makes way for the next", async () => {
  const neverFinished: StartSignIn = async (_, { signal }) => ({
    done: once(signal!, "abort").then(() => Promise.reject(signal!.reason)),
    paste() {},
  });
  const signIns = new SignIns(neverFinished, Date.now, 5);
  signIns.add([{ id: "a" }, { id: "b" }] as Account[]);
  await until(() => signIns.views.every(({ state }) => state === "failed"), "both to end");
  expect(signIns.views.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringMatching(/^Not finished/)));
});
