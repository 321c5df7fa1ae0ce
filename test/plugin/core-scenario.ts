// What must work on every supported host, for a pool of `fourLogins`.
import { expect, test } from "vitest";
import { FAULTS } from "../support/api/index.ts";
import { claudesOf, descendantsOf } from "../support/processes.ts";
import { FABLE, toolResults, type World } from "./world.ts";

export function coreScenario(world: World): void {
  const { say } = world;
  // Under the oldest host, `claude` also asks for a title, with no tools.
  const requests = () => world.api.requests.filter(({ body }) => body.tools?.length);
  const trail = (tag: string) =>
    requests().flatMap(({ tags, account, status }) => (tags.includes(tag) ? `${account}:${status}` : []));

  test("a conversation goes through every kind of login and back, each prompt once (rules 13, 21)", async () => {
    const { api, gateway } = world;
    expect(await say("round", "#one")).toBe("claw1 answers #one");
    api.account("claw1").exhaust();
    expect(await say("round", "#two")).toBe("claw2 answers #one #two");
    api.account("claw2").exhaust("seven_day");
    expect(await say("round", "#three")).toBe("claw3 answers #one #two #three");
    api.account("claw3").fault = FAULTS.deadLogin;
    expect(await say("round", "#four")).toBe("claw4 answers #one #two #three #four");
    expect(JSON.stringify(descendantsOf(gateway.pid)) + gateway.log).not.toContain("sk-ant-");
    world.refill();
    api.account("claw4").exhaust();
    expect(await say("round", "#five")).toBe("claw1 answers #one #two #three #four #five");

    const served = requests().filter(({ status }) => status === 200);
    expect(served.map(({ account }) => account)).toEqual(["claw1", "claw2", "claw3", "claw4", "claw1"]);
    expect(new Set(requests().map(({ model }) => model))).toEqual(new Set([FABLE]));
    expect(world.store.moves.latest(9).toReversed()).toMatchObject([
      { fromAccount: "claw1", toAccount: "claw2", fromFiveHour: 1, reason: expect.stringContaining("5-hour limit") },
      { fromAccount: "claw2", toAccount: "claw3", fromWeekly: 1, reason: expect.stringContaining("weekly limit") },
      { fromAccount: "claw3", toAccount: "claw4", reason: expect.stringContaining("multi-clawd login claw3") },
      { fromAccount: "claw4", toAccount: "claw1", conversation: "agent:main:round" },
    ]);
  });

  test("one turn hops as many times as there are siblings", async () => {
    for (const account of ["claw1", "claw2", "claw3"]) world.api.account(account).exhaust();
    expect((await world.gateway.turn("first", "#only")).text).toBe("claw4 answers #only");
    expect(trail("#only")).toEqual(["claw1:429", "claw2:429", "claw3:429", "claw4:200"]);
  });

  test("after a tool has run, siblings continue from the transcript and nothing runs twice (rule 14)", async () => {
    const { prompt, count } = world.counter("mid");
    await say("mid", "#before");
    world.exhaustAfterTool("claw1", "claw2");
    expect(await say("mid", `#work ${prompt}`)).toBe("claw3 answers #before #work");
    expect(count()).toBe(1);
    expect(trail("#work")).toEqual(["claw1:200", "claw1:429", "claw2:429", "claw3:200"]);
    expect(JSON.stringify(requests().at(-1)!.body.messages).match(/was cut off/g)).toHaveLength(1);
    expect(await say("mid", "#after")).toBe("claw3 answers #before #work #after");
  });

  test("the process stays warm and the MCP bridge works, before and after a hop", async () => {
    const { api, gateway } = world;
    const others = claudesOf(gateway.pid).map(({ pid }) => pid);
    const mine = () => claudesOf(gateway.pid).flatMap(({ pid }) => (others.includes(pid) ? [] : pid));
    const call = "[[mcp__openclaw__session_status {}]]";
    await say("warm", `#a ${call}`);
    const first = mine();
    await say("warm", "#b");
    expect(mine()).toEqual(first);

    api.account("claw1").exhaust();
    await say("warm", `#c ${call}`);
    const second = mine().filter((pid) => !first.includes(pid));
    expect(second).toHaveLength(1);
    expect(await say("warm", `#d ${call}`)).toBe("claw2 answers #a #b #c #d");
    expect(mine()).toEqual(second);
    const results = toolResults(requests().at(-1)!);
    expect(results.map((result: any) => JSON.stringify(result.content))).toEqual(
      Array(3).fill(expect.stringContaining("agent:main:warm")),
    );
  });

  test("with no account left, a turn fails at once as a rate limit naming the soonest reset", async () => {
    const { api, gateway } = world;
    await say("out", "#kept");
    for (const [index, account] of ["claw2", "claw1", "claw3", "claw4"].entries()) {
      api.account(account).exhaust("five_hour", (index + 1) * 3_600_000);
    }
    await expect(say("out", "#lost")).rejects.toThrow(/soonest reset is claw2's, in (1h|59m)/);
    const asked = requests().length;
    await expect(say("out", "#lost")).rejects.toThrow(/rate limit/);
    expect(requests()).toHaveLength(asked);
    expect(gateway.log).toMatch(/candidate=clawd\S+ reason=rate_limit/);

    world.refill();
    expect(await say("out", "#again")).toMatch(/ answers #kept #again$/);
  });
}
