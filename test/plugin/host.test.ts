// The host's features and fallback chains, through our backends.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FAULTS } from "../support/api/index.ts";
import { blocksOf } from "../support/api/model.ts";
import { until } from "../support/until.ts";
import { FABLE, OPUS, toolResults, useGateway } from "./world.ts";

const TOMORROW = "claude-fable-9";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const chain = (...ids: string[]) => ({
  model: { primary: `${ids[0]}/${FABLE}`, fallbacks: ids.slice(1).map((id) => `${id}/${FABLE}`) },
});

const world = useGateway((home) => {
  home.login("native", { folder: ".claude" });
  home.write("space/skills/teapot/SKILL.md", "---\nname: teapot\ndescription: Brews the office tea.\n---\nBrew it.\n");
  const accounts = [
    home.login("claw1"),
    home.tokenLogin("claw2"),
    home.login("claw3"),
    home.login("work"),
    home.login("claw9"),
  ];
  return {
    block: { accounts, pool: { accounts: ["claw1", "claw2"] } },
    host: {
      models: {
        providers: { work: { baseUrl: "https://multi-clawd.invalid", api: "anthropic-messages", models: [] } },
      },
      agents: {
        ownership: "explicit",
        defaults: {
          ...chain("clawd"),
          modelPolicy: { allow: [] },
          models: { "clawd/*": { agentRuntime: { id: "clawd" } } },
        },
        entries: {
          main: { workspace: join(home.dir, "space") },
          strict: { tools: { exec: { mode: "deny" } } },
          tomorrow: { model: `clawd/${TOMORROW}` },
          plain: chain("claw3", "work"),
          bundled: chain("claude-cli", "claw3"),
          resort: chain("clawd", "claude-cli"),
        },
      },
    },
  };
});
const { say } = world;
const last = () => world.api.requests.at(-1)!;

describe("the host's features hold across a hop", () => {
  test("models are available with their true context size, also one released tomorrow", async () => {
    const rowOf = async (agentId: string, id: string) =>
      (await world.gateway.rpc.call("models.list", { agentId })).models.find(
        (row: any) => row.provider === "clawd" && row.id === id,
      );
    expect(await rowOf("main", FABLE)).toMatchObject({ available: true, contextWindow: 1_000_000 });
    expect(await rowOf("tomorrow", TOMORROW)).toMatchObject({ available: true, contextWindow: 1_000_000 });
    await say("size", '#a [[Bash {"command":"echo window=$CLAUDE_CODE_AUTO_COMPACT_WINDOW"}]]', {
      model: "claw1/claude-opus-7",
    });
    expect(last().model).toBe("claude-opus-7");
    expect(toolResults(last())[0].content).toBe("window=1000000");
  });

  test("effort, skills and images reach the sibling, and its tools cannot see its token", async () => {
    await say("rich", "#a", { thinking: "high" });
    world.api.account("claw1").exhaust();
    const attachments = [{ type: "image", mimeType: "image/png", fileName: "dot.png", content: PIXEL }];
    await say("rich", '#b [[Bash {"command":"env"}]]', { thinking: "high", attachments });
    const { account, body } = last();
    expect(account).toBe("claw2");
    expect(body.output_config.effort).toBe("high");
    expect(JSON.stringify(body.system)).toContain("Brews the office tea.");
    expect(JSON.stringify(body.messages)).toContain('"type":"image"');
    expect(toolResults(last()).at(-1).content).toSatisfy(
      (env: string) => env.includes("HOME=") && !env.includes("sk-ant-"),
    );
  });

  test("the exec policy still denies Bash (rule 15)", async () => {
    const { prompt, count } = world.counter("deny");
    await say("deny", `#a ${prompt}`, { agent: "strict" });
    world.api.account("claw1").exhaust();
    expect(await say("deny", `#b ${prompt}`, { agent: "strict" })).toBe("claw2 answers #a #b");
    expect(toolResults(last())).toMatchObject([{ is_error: true }, { is_error: true }]);
    expect(count()).toBe(0);
  });

  test("an exact tool cap is the same on the sibling (rule 15)", async () => {
    const { api, gateway } = world;
    api.account("claw1").exhaust();
    const payload = { kind: "agentTurn", message: "#capped", toolsAllow: ["session_status"] };
    const schedule = { kind: "every", everyMs: 86_400_000 };
    const job = {
      name: "capped",
      agentId: "main",
      schedule,
      sessionTarget: "isolated",
      wakeMode: "now",
      payload,
      delivery: { mode: "none" },
    };
    const { id } = await gateway.rpc.call("cron.add", job);
    await gateway.rpc.call("cron.run", { id, mode: "force" });
    await until(() => api.trail("#capped").includes("claw2:200"), "the job");
    const tools = api.requests.map(({ body }) =>
      body.tools.flatMap(({ name }: any) => (/Placeholder/.test(name) ? [] : name)),
    );
    expect(tools).toEqual([["mcp__openclaw__session_status"], ["mcp__openclaw__session_status"]]);
  });

  test("/compact runs natively after a hop, on an account that can serve", async () => {
    const { api, gateway } = world;
    await gateway.chat("compact", "#a");
    api.account("claw1").exhaust();
    await gateway.chat("compact", "#b");
    api.onRequest = () => ({ reply: [{ type: "text", text: "<summary>We discussed #summary</summary>" }] });
    expect(await gateway.chat("compact", "/compact")).toMatch(/Compact(ed|ion finished)/);
    expect(last()).toMatchObject({ account: "claw2", tags: ["#a", "#b"] });
    api.onRequest = undefined;
    expect(await gateway.chat("compact", "#c")).toMatch(/^claw2 answers #summary (#b )?#c$/);
  });

  test("a limit met by /compact is recorded, so that trying again works", async () => {
    const { api, gateway } = world;
    await gateway.chat("recompact", "#a");
    api.account("claw1").exhaust();
    await gateway.chat("recompact", "/compact");
    expect(await gateway.chat("recompact", "/compact")).toMatch(/Compact(ed|ion finished)/);
    expect(last().account).toBe("claw2");
  });

  test("/btw hops too, with no tools", async () => {
    const { api, gateway } = world;
    await gateway.chat("btw", "#a");
    api.account("claw1").exhaust();
    expect(await gateway.chat("btw", "/btw #aside")).toMatch(/^claw2 answers .*#aside/);
    expect(last().body.tools).toEqual([]);
    expect(await gateway.chat("btw", "#b")).toBe("claw2 answers #a #b");
  });
});

describe("a plain chain", () => {
  const plain = { agent: "plain" };
  const bundled = { agent: "bundled" };

  test("keeps the conversation when it falls back, and on the way back (rule 13)", async () => {
    expect(await say("chain", "#a", plain)).toBe("claw3 answers #a");
    world.api.account("claw3").exhaust();
    expect(await say("chain", "#b", plain)).toBe("work answers #a #b");
    expect(await say("chain", "#c", plain)).toBe("work answers #a #b #c");
    world.refill();
    expect(await say("chain", "#d", { ...plain, model: `claw3/${FABLE}` })).toBe("claw3 answers #a #b #c #d");
    expect(await say("chain", "#e", { ...plain, model: `work/${FABLE}` })).toBe("work answers #a #b #c #d #e");
  });

  test("carries no conversation to an account outside it (rule 16)", async () => {
    await say("private", "#secret", plain);
    expect(await say("private", "#b", { ...plain, model: `claw9/${FABLE}` })).toBe("claw9 answers #b");
  });

  test("starts afresh after /new", async () => {
    const { api, gateway } = world;
    await gateway.chat("new", "#old", plain);
    await gateway.chat("new", "/new", plain);
    api.account("claw3").exhaust();
    expect(await gateway.chat("new", "#fresh", plain)).toContain("work answers #fresh");
  });

  test("keeps a claude-cli conversation, turn after turn", async () => {
    expect(await say("host", "#a", bundled)).toBe("native answers #a");
    world.api.account("native").exhaust();
    expect(await say("host", "#b", bundled)).toBe("claw3 answers #a #b");
    expect(await say("host", "#c", bundled)).toBe("claw3 answers #a #b #c");
  });

  test.for([
    ["plain", "claw3", "work", true],
    ["plain", "claw3", "work", false],
    ["bundled", "native", "claw3", true],
    ["bundled", "native", "claw3", false],
  ] as const)(
    "%s: when %s runs out after a tool, %s continues and nothing runs twice (first turn: %s)",
    async ([agent, from, to, isFirst]) => {
      const name = `${agent}-${isFirst}`;
      const { prompt, count } = world.counter(name);
      if (!isFirst) await say(name, "#a", { agent });
      world.exhaustAfterTool(from);
      expect(await say(name, `#b ${prompt}`, { agent })).toBe(`${to} answers ${isFirst ? "" : "#a "}#b`);
      expect(count()).toBe(1);
    },
  );
});

describe("a pool with a last resort", () => {
  const resort = { agent: "resort" };

  test("advances the chain when it is out, and has its conversation again afterwards", async () => {
    await say("resort", "#a", resort);
    for (const account of ["claw1", "claw2"]) world.api.account(account).exhaust();
    expect(await say("resort", "#b", resort)).toMatch(/^native answers/);
    world.refill();
    expect(await say("resort", "#c", { ...resort, model: `clawd/${OPUS}` })).toBe("claw1 answers #a #c");
  });

  test.for(["limit", "throttle"])(
    "ends a turn that a %s stops after a tool, rather than let it be replayed (rule 14)",
    async (kind) => {
      const { prompt, count } = world.counter(kind);
      if (kind === "limit") world.exhaustAfterTool("claw1", "claw2");
      else world.api.onRequest = (request) => toolResults(request).length > 0 && { verdict: FAULTS.longThrottle };
      const { text } = await world.gateway.turn(kind, `#a ${prompt}`, resort);
      expect(text).toContain("stopped partway");
      expect(text).toMatch(kind === "limit" ? /soonest reset/ : /temporarily limiting/);
      expect(world.api.requests.map(({ account }) => account)).not.toContain("native");

      world.refill();
      expect(await say(kind, "#continue", resort)).toMatch(/answers #a #continue$/);
      expect(
        last()
          .body.messages.flatMap(blocksOf)
          .filter(({ type }: any) => type === "tool_use"),
      ).toHaveLength(1);
      expect(count()).toBe(1);
    },
  );
});
