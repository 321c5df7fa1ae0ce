// The host's features and fallback chains, through our backends.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { FAULTS, tokenOf } from "../support/api/index.ts";
import { blocksOf, userTexts } from "../support/api/model.ts";
import { until } from "../support/until.ts";
import { FABLE, OPUS, toolResults, useGateway } from "./world.ts";

const TOMORROW = "claude-fable-9";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const chain = (...ids: string[]) => ({
  model: { primary: `${ids[0]}/${FABLE}`, fallbacks: ids.slice(1).map((id) => `${id}/${FABLE}`) },
});

const world = useGateway((home) => {
  home.login("native", { folder: ".claude" });
  Object.assign(home.env, { ANTHROPIC_API_KEY: tokenOf("stranger"), CLAUDE_CODE_OAUTH_TOKEN: tokenOf("stranger") });
  home.write("space/skills/teapot/SKILL.md", "---\nname: teapot\ndescription: Brews the office tea.\n---\nBrew it.\n");
  const accounts = [
    home.login("claw1"),
    { ...home.login("claw2", { person: "stranger" }), ...home.tokenLogin("claw2") },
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
          bundled: chain("claude-cli", "claw3", "work"),
          resort: chain("clawd", "claude-cli"),
        },
      },
    },
  };
});
const { say } = world;
const last = () => world.api.requests.at(-1)!;

async function runJob(agentId: string, payload: object): Promise<void> {
  const { rpc } = world.gateway;
  const { id } = await rpc.call("cron.add", {
    name: "job",
    agentId,
    schedule: { kind: "every", everyMs: 86_400_000 },
    sessionTarget: "isolated",
    wakeMode: "now",
    payload: { kind: "agentTurn", ...payload },
    delivery: { mode: "none" },
  });
  await rpc.call("cron.run", { id, mode: "force" });
  await until(async () => (await rpc.call("cron.runs", { id })).entries[0], "the job", 120_000, 250);
}

/** A prompt that starts a subagent, which meets the account's limit after the model has given a first answer. */
function exhaustInSubagent(session: string, account: string): string {
  const { api, gateway } = world;
  const hasAnswered = ({ payload }: any) =>
    payload?.sessionKey?.endsWith(`:${session}`) && JSON.stringify(payload).includes(`${account} answers`);
  api.onRequest = async (request) => {
    if (request.account !== account || request.tags.join() !== "#sub") return;
    await until(() => gateway.rpc.events.some(hasAnswered), "the first answer");
    // No event tells when the result follows that text. A subagent that ends before it would not hold the turn open.
    await sleep(2000);
    api.account(account).exhaust();
  };
  return '[[Agent {"description":"Help","prompt":"#sub","subagent_type":"general-purpose"}]]';
}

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
    const { api } = world;
    api.account("claw1").exhaust();
    await runJob("main", { message: "#capped", toolsAllow: ["session_status"] });
    expect(api.trail("#capped")).toEqual(["claw1:429", "claw2:200"]);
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
    world.refill();
    api.account("claw2").exhaust();
    expect(await gateway.chat("compact", "#d")).toMatch(/^claw1 answers #summary (#b )?#c #d$/);
  });

  test("a limit met by /compact is recorded, so that trying again works", async () => {
    const { api, gateway } = world;
    await gateway.chat("recompact", "#a");
    api.account("claw1").exhaust();
    await gateway.chat("recompact", "/compact");
    expect(await gateway.chat("recompact", "/compact")).toMatch(/Compact(ed|ion finished)/);
    expect(last().account).toBe("claw2");
  });

  test("a subagent that a limit stopped can be resumed on the sibling", async () => {
    const { api } = world;
    const prompt = exhaustInSubagent("resumed", "claw1");
    const exhaust = api.onRequest!;
    api.onRequest = (request) => {
      if (request.account === "claw1") return exhaust(request);
      if (api.requests.filter(({ account }) => account === "claw2").length > 1) return;
      const to = /<task-id>(\w+)/.exec(JSON.stringify(request.body.messages))![1];
      return { reply: [{ type: "tool_use", name: "SendMessage", input: { to, summary: "Go on", message: "Go on." } }] };
    };
    expect(await say("resumed", `#a ${prompt}`)).toBe("claw2 answers #a");
    expect(api.trail("#sub")).toEqual(["claw1:429", "claw2:200"]);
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

  test("a turn passes from claude-cli through a spent account to a third, which branches off", async () => {
    const { prompt, count } = world.counter("third");
    await say("third", "#a", bundled);
    world.exhaustAfterTool("native", "claw3");
    expect(await say("third", `#b ${prompt}`, bundled)).toBe("work answers #a #b");
    expect(count()).toBe(1);
    const sessions = world.api.requests.map(({ body }) => JSON.parse(body.metadata.user_id).session_id);
    expect(sessions.at(-1)).not.toBe(sessions[0]);
  });

  test("nothing runs twice when the host has a note for the fallback alone", async () => {
    const { api, gateway } = world;
    const { prompt, count } = world.counter("note");
    api.account("claw3").exhaust();
    await gateway.chat("note", "#a", plain);
    world.refill();
    // Each backend's next turn now begins by saying that the tools have changed.
    await gateway.reconfigure((_, host) => {
      host.agents.entries.plain.tools = { deny: ["web_search", "automations"] };
    });
    await gateway.chat("note", "#b", plain);
    world.exhaustAfterTool("claw3");
    expect(await gateway.chat("note", `#c ${prompt}`, plain)).toMatch(/work answers #a #b #c$/);
    expect(count()).toBe(1);
  });

  test("a scheduled run that claude-cli began is continued, not replayed", async () => {
    const { prompt, count } = world.counter("job");
    world.exhaustAfterTool("native");
    await runJob("bundled", { message: `#job ${prompt}` });
    expect(world.api.trail("#job")).toEqual(["native:200", "native:429", "claw3:200"]);
    expect(count()).toBe(1);
  });

  test("a limit in claude-cli's subagent replays nothing, and the next account hears of it", async () => {
    const { prompt, count } = world.counter("helper");
    const message = `#a ${prompt} ${exhaustInSubagent("helper", "native")}`;
    expect(await say("helper", message, bundled)).toBe("claw3 answers #a");
    expect(count()).toBe(1);
    expect(JSON.stringify(last().body.messages)).toMatch(/task-notification.*no longer applies/);
  });

  test("a first turn that the host gives up on after an interim answer is still there for the next", async () => {
    const { gateway } = world;
    expect(await gateway.chat("interim", `#a ${exhaustInSubagent("interim", "claw3")}`, plain)).toContain("limit");
    expect(await gateway.chat("interim", "#b", plain)).toBe("work answers #a #b");
  });

  test("a cancelled turn is not carried on by the next prompt, however short", async () => {
    const { api, gateway } = world;
    await gateway.chat("cancelled", "#a", bundled);
    api.onRequest = (request) =>
      toolResults(request).length > 0 && gateway.rpc.call("chat.abort", { sessionKey: "agent:bundled:cancelled" });
    await gateway.chat("cancelled", `Delete the notes ${world.counter("cancelled").prompt}`, bundled);
    api.onRequest = undefined;
    api.account("native").exhaust();
    expect(await gateway.chat("cancelled", "no", bundled)).toBe("claw3 answers #a");
    expect(userTexts(last().body.messages).at(-1)).toBe("no");
  });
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
