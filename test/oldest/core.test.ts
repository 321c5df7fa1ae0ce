import { expect, test } from "vitest";
import { coreScenario } from "../plugin/core-scenario.ts";
import { FABLE, fourLogins, useGateway } from "../plugin/world.ts";

const world = useGateway(
  (home) => ({
    block: { accounts: fourLogins(home), pool: { accounts: ["claw1", "claw2", "claw3", "claw4"] } },
    host: { agents: { defaults: { model: { primary: `clawd/${FABLE}` } } } },
  }),
  { oldest: true },
);

test("the host is the oldest that the plugin supports", async () => {
  expect((await world.home.run("openclaw", ["--version"])).stdout).toContain("2026.8.1");
});

test("the pool's models are available with their true context size", async () => {
  const { models } = await world.gateway.rpc.call("models.list");
  const row = models.find(({ provider, id }: any) => provider === "clawd" && id === FABLE);
  expect(row).toMatchObject({ available: true, contextWindow: 1_000_000 });
});

coreScenario(world);
