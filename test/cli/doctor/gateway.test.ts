// The host itself writes the cron job, the session pin and the auth profile that are read here.
import { afterAll, beforeAll, expect, test } from "vitest";
import about from "../../../package.json" with { type: "json" };
import { ChainReport } from "../../../schemas/output/chain.ts";
import { DoctorReport } from "../../../schemas/output/doctor.ts";
import { StandInApi } from "../../support/api/index.ts";
import { Gateway } from "../../support/gateway.ts";
import { Home } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";

let api: StandInApi;
let home: Home;
let gateway: Gateway;

beforeAll(async () => {
  api = await StandInApi.start();
  home = new Home(api);
  const block = { accounts: [home.login("claw1"), home.login("claw2")], pool: { accounts: ["claw1", "claw2"] } };
  const defaults = {
    model: { primary: "clawd/claude-opus-5", fallbacks: ["claude-cli/claude-opus-5"] },
    models: { "clawd/*": { agentRuntime: { id: "clawd" } } },
    modelPolicy: { allow: ["clawd/*", "claude-cli/*"] },
  };
  gateway = await Gateway.launch(home, block, { agents: { defaults } });
});

afterAll(async () => {
  await gateway?.stop();
  await api?.close();
  home?.remove();
});

test("chain finds the host's cron jobs and session pins, and the commands that it gives repair them", async () => {
  const model = "claude-cli/claude-opus-5";
  const key = "agent:main:it's-$(pinned)";
  const { id } = await gateway.rpc.call("cron.add", {
    ...{ name: "nightly", schedule: { kind: "every", everyMs: 86_400_000 }, sessionTarget: "isolated" },
    ...{ wakeMode: "now", delivery: { mode: "none" }, payload: { kind: "agentTurn", message: "Report.", model } },
  });
  await gateway.rpc.call("sessions.patch", { key, model });

  const found = await home.cli(["chain", "--json"]);
  const { findings, notChecked } = reportOf(ChainReport, found);
  expect(findings).toMatchObject([
    { location: `cron:${id}`, ref: model },
    { location: `session:${key}`, ref: model },
  ]);
  expect([found.exitCode, notChecked]).toEqual([1, []]);

  for (const { fix } of findings) {
    const repair = await home.run("sh", ["-c", /run `(.+)`$/.exec(fix)![1]]);
    expect(repair.exitCode, repair.message).toBe(0);
  }
  const after = reportOf(ChainReport, await home.cli(["chain", "--json"]));
  expect(after).toMatchObject({ findings: [], checked: { cron: 1, session: 1 } });
});

test("doctor --probe proves the host, the plugin and a turn through the pool, and finds an expired profile", async () => {
  const paste = ["models", "auth", "paste-token", "--provider", "openrouter", "--profile-id", "openrouter:old"];
  const pasted = await home.run("openclaw", [...paste, "--expires-in", "1ms"], { input: "made-up-router-token\n" });
  expect(pasted.exitCode, pasted.message).toBe(0);
  api.account("claw1").exhaust();

  const result = await home.cli(["doctor", "--probe", "--json"]);
  const results = reportOf(DoctorReport, result).checks.flatMap((check) => check.results);
  const said = (level: string) => results.filter((own) => own.level === level).map(({ message }) => message);
  expect(said("ok")).toEqual(
    expect.arrayContaining([
      expect.stringContaining(`Plugin ${about.version} at`),
      expect.stringContaining("loads and has the expected shape"),
      "clawd/haiku answered through the gateway, on claw2",
    ]),
  );
  expect(said("warn")).toEqual([
    expect.stringContaining("openrouter:old expired"),
    expect.stringContaining("at a limit"),
  ]);
  expect([result.exitCode, said("fail")]).toEqual([0, []]);
  expect(result.stdout).not.toContain("made-up-router-token");
}, 300_000);
