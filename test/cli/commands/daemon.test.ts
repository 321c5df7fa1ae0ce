import { chmodSync, existsSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { DaemonStatus } from "../../../schemas/output/daemon.ts";
import { monitorIn, polls, startDaemon } from "../../monitor/world.ts";
import { StandInApi } from "../../support/api/index.ts";
import { Home } from "../../support/home.ts";
import { installCommand } from "../../support/installed.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome, scratchWorld } from "../../support/scratch.ts";
import { until } from "../../support/until.ts";

const prefix = new Home();
let command: string;

beforeAll(async () => {
  command = await installCommand(prefix);
});
afterAll(() => prefix.remove());

/** Puts programs first on PATH that write down their arguments, and then run `rest`. Returns a reader of that. */
function standIn(home: Home, names: string[], rest = "") {
  const file = home.write("calls", "");
  for (const name of names) chmodSync(home.write(`bin/${name}`, `#!/bin/sh\necho "$@" >> '${file}'\n${rest}`), 0o700);
  home.env.PATH = join(home.dir, "bin") + delimiter + home.env.PATH;
  return () => readFileSync(file, "utf8").split("\n").filter(Boolean);
}

const statusIn = async (home: Home) => reportOf(DaemonStatus, await home.run(command, ["daemon", "status", "--json"]));

test("the installed daemon polls and alerts once, runs alone, and is replaced at once after a kill", async () => {
  const { api, home } = await scratchWorld();
  const posts: { content: string }[] = [];
  api.routes["/hook-planted"] = (body) => posts.push(JSON.parse(body));
  api.account("a").use("five_hour", 0.97);
  home.configure({
    accounts: [home.login("a"), home.tokenLogin("t")],
    monitor: { webhookUrlFile: home.write("hook.url", `\ufeff${api.url}/hook-planted\r\n`) },
  });
  const notices = standIn(home, ["notify-send", "osascript"]);
  const alert = expect.stringContaining("a has used 97% of its 5-hour window");

  const first = startDaemon(home, [command]);
  const { deliveries } = monitorIn(home, {}).store;
  await until(() => ["log", "desktop", "webhook"].every((route) => deliveries.of(route)?.length), "three deliveries");
  const { pid } = first.child;
  expect(await statusIn(home)).toMatchObject({ pid, onDuty: { role: "daemon", pid } });
  expect(await home.run(command, ["daemon"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`already running, as process ${pid}`),
  });

  first.child.kill("SIGKILL");
  await first.child;
  const second = startDaemon(home, [command]);
  await second.logs("On duty.");
  second.child.kill("SIGTERM");
  expect((await second.child).exitCode).toBe(0);
  expect([polls(api), notices(), posts.map(({ content }) => content)]).toEqual([["a"], [alert], [alert]]);
  expect(api.requests).toEqual([]);

  const { log, ...rest } = await statusIn(home);
  expect(rest).toEqual({});
  expect(readFileSync(log, "utf8")).toMatch(/warn a has used 97%.*info Stopped\.\n$/s);
  expect(readFileSync(log, "utf8")).not.toMatch(/planted|madeup|example\.com/);
});

test("the daemon rechecks another provider's key, and spends no request on one", async () => {
  const asked: string[] = [];
  const provider: RequestListener = (request, response) => {
    asked.push(`${request.method} ${request.headers.host}`);
    response.end("{}");
  };
  const api = await StandInApi.start({ "api.groq.com": provider, "integrate.api.nvidia.com": provider });
  onTestFinished(() => api.close());
  const home = scratchHome(api);
  for (const name of ["groq", "nvidia"]) {
    await home.run(command, ["keys", "add", name, "--no-check"], { input: `made-up-${name}-0123456789`, reject: true });
  }
  startDaemon(home, [command]);
  const { keyChecks } = monitorIn(home, {}).store;
  expect(await until(() => keyChecks.get("groq"), "a check")).toMatchObject({ last: { status: "ok" } });
  expect(asked).toEqual(["GET api.groq.com"]);
});

test.runIf(process.platform === "linux")("install, status and uninstall drive systemd, and leave nothing", async () => {
  const home = scratchHome();
  const calls = standIn(home, ["systemctl"]);
  const daemon = (...args: string[]) => home.run(command, ["daemon", ...args]);
  const unit = join(home.dir, ".config/systemd/user/multi-clawd-daemon.service");

  expect((await daemon("install", "--dry-run")).stdout).toMatch(/ExecStart=.*multi-clawd\.js" "daemon"/);
  expect([calls(), existsSync(unit)]).toEqual([[], false]);
  await daemon("install", "--widget");
  const { installed, widget = "" } = await statusIn(home);
  expect([installed, existsSync(widget)]).toEqual([unit, true]);
  expect((await daemon("status")).stdout).toContain("not running; see the log");
  await daemon("uninstall");
  expect([existsSync(unit), existsSync(widget)]).toEqual([false, false]);
  const verbs = [
    "daemon-reload",
    "enable --now multi-clawd-daemon.service",
    "disable --now multi-clawd-daemon.service",
  ];
  expect(calls()).toEqual([...verbs, "daemon-reload"].map((verb) => `--user ${verb}`));
});

test.runIf(process.platform === "linux")(
  "where systemd refuses, install says why and takes its files back",
  async () => {
    const home = scratchHome();
    standIn(home, ["systemctl"], "echo 'Failed to connect to bus' >&2; exit 1");
    expect(await home.run(command, ["daemon", "install", "--widget"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/Failed to connect to bus\nnext: multi-clawd daemon/),
    });
    expect(Object.keys(await statusIn(home))).toEqual(["log"]);
  },
);
