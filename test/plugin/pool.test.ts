import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { FAULTS, tokenOf } from "../support/api/index.ts";
import { claudesOf } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { coreScenario } from "./core-scenario.ts";
import { FABLE, fourLogins, OPUS, toolResults, useGateway } from "./world.ts";

const ALL = ["claw1", "claw2", "claw3", "claw4"];

const world = useGateway((home) => {
  Object.assign(home.env, {
    ANTHROPIC_AUTH_TOKEN: tokenOf("stranger"),
    CLAUDE_CODE_OAUTH_TOKEN: tokenOf("stranger"),
    CLAUDE_CODE_USE_BEDROCK: "1",
    OTHER_TOKEN: tokenOf("other"),
    CLAUDE_CONFIG_DIR: home.login("stranger").configDir,
  });
  const degrade = { ladder: [OPUS], pins: [{ workspaceDirIncludes: "pinned" }] };
  return {
    block: {
      accounts: [...fourLogins(home), { id: "claw5", configDir: 5 }, home.login("client")],
      pool: { accounts: [...ALL, "claw5", "client"], degrade, treshold: 0.5 },
      projects: [{ name: "client", dirs: [join(home.dir, "client")], accounts: ["client"] }],
    },
    host: {
      agents: {
        ownership: "explicit",
        defaults: { model: { primary: `clawd/${FABLE}` } },
        entries: {
          main: {},
          pinned: { workspace: join(home.dir, "pinned") },
          client: { workspace: join(home.dir, "client") },
        },
      },
    },
  };
});
const { say } = world;

coreScenario(world);

describe("what moves a turn", () => {
  test("a bad account and an unknown key are reported, and take nothing else down", async () => {
    expect(world.gateway.log).toContain("account claw5: accounts[4].configDir must be text");
    expect(world.gateway.log).toMatch(/pool\.treshold is not a known key; did you mean \w+/);
    await expect(say("bad", "#x", { model: `claw5/${FABLE}` })).rejects.toThrow("account claw5");
  });

  test("an answer that quotes a limit changes nothing (rule 3)", async () => {
    const text = `API Error: 429 {"api_error":"usage_limit_reached"} You've hit your 5-hour limit`;
    world.api.onRequest = ({ tags }) => tags.length === 1 && { reply: [{ type: "text", text: `It said: ${text}` }] };
    await say("quote", "#quote");
    await say("quote", "#next");
    expect(world.api.trail("#quote")).toEqual(["claw1:200", "claw1:200"]);
  });

  test("a throttle or a 529 keeps the account and marks nothing (rule 4)", async () => {
    const verdicts = [FAULTS.overloaded, undefined, FAULTS.longThrottle];
    world.api.onRequest = () => ({ verdict: verdicts.shift() });
    expect(await say("busy", "#a")).toBe("claw1 answers #a");
    await expect(say("busy", "#b")).rejects.toThrow();
    expect(await say("busy", "#c")).toMatch(/^claw1 answers/);
    expect(new Set(world.api.requests.map(({ account }) => account))).toEqual(new Set(["claw1"]));
    expect(world.store.facts.evidence().get("claw1")).toMatchObject({ refusals: [] });
  });

  test("a limit after text has streamed gives one normal answer", async () => {
    world.api.onRequest = ({ account }) => {
      if (account !== "claw1" || world.api.requests.length > 1) return void world.api.account("claw1").exhaust();
      return { reply: [{ type: "text", text: "Half a sent" }], cut: true };
    };
    expect((await world.gateway.turn("cut", "#cut")).text).toMatch(/claw2 answers #cut$/);
    expect(world.api.requests.at(-1)!.tags).toEqual(["#cut"]);
  });

  test("a model's cap moves only that family (rule 5)", async () => {
    world.api.account("claw1").exhaust("seven_day_overage_included");
    expect(await say("scope", "#fable")).toBe("claw2 answers #fable");
    expect(await say("scope", "#opus", { model: `clawd/${OPUS}` })).toBe("claw1 answers #fable #opus");
    expect(await say("family", "#newer", { model: "clawd/claude-fable-5-1" })).toBe("claw2 answers #newer");
    expect(world.api.trail("#newer")).toEqual(["claw2:200"]);
  });

  test("a threshold moves the next turn, never the running one, and the dwell holds it (rules 11, 12)", async () => {
    const { prompt } = world.counter("threshold");
    world.api.account("claw1").use("five_hour", 0.9);
    expect(await say("near", `#a ${prompt}`)).toBe("claw1 answers #a");
    expect(await say("near", "#b")).toBe("claw2 answers #a #b");
    world.refill();
    expect(await say("near", "#c")).toBe("claw2 answers #a #b #c");
    world.store.database.transact((sql) => sql("UPDATE seats SET since = since - 600000").run());
    expect(await say("near", "#d")).toBe("claw1 answers #a #b #c #d");
  });

  test("a turn that outlasts a limit goes back to the account that refused it (rule 9)", async () => {
    const { prompt, count } = world.counter("long");
    world.api.account("claw1").exhaust();
    world.api.onRequest = (request) => {
      if (toolResults(request).length === 0) return;
      world.refill();
      for (const account of ALL.slice(1)) world.api.account(account).exhaust();
    };
    expect(await say("long", `#a ${prompt}`)).toBe("claw1 answers #a");
    expect(count()).toBe(1);
  });

  test("an account near its limit still serves when the others are out (rule 9)", async () => {
    world.api.account("claw4").use("five_hour", 0.93);
    for (const account of ALL.slice(0, 3)) world.api.account(account).exhaust();
    await say("last", "#a");
    expect(await say("last", "#b")).toBe("claw4 answers #a #b");
  });

  test("the pool leaves an account on paid overage, which still serves when named (rule 10)", async () => {
    world.api.account("claw1").exhaust().overage = true;
    expect(await say("paid", "#a", { model: `claw1/${FABLE}` })).toBe("claw1 answers #a");
    for (const account of ALL.slice(1)) world.api.account(account).exhaust();
    await expect(say("unpaid", "#b")).rejects.toThrow("claw1 is on paid overage");
    expect(world.api.trail("#b")).toEqual(["claw2:429", "claw3:429", "claw4:429"]);
    expect(await say("paid", "#c", { model: `claw1/${FABLE}` })).toBe("claw1 answers #a #c");
  });

  test("the ladder steps down only when every account is out, and never for a pinned workspace", async () => {
    await say("ladder", "#a");
    for (const account of ALL) world.api.account(account).exhaust("seven_day_overage_included");
    expect(await say("ladder", "#b")).toBe("claw1 answers #a #b");
    expect(world.api.requests.slice(1).map(({ model }) => model)).toEqual([FABLE, FABLE, FABLE, FABLE, OPUS]);
    await expect(say("ladder", "#c", { agent: "pinned" })).rejects.toThrow("Fable weekly limit");
  });

  test("a limit seen in a terminal steers the gateway's next turn", async () => {
    world.api.account("claw1").exhaust();
    expect((await world.home.cli(["run", "-p", "#terminal"])).stdout).toBe("claw2 answers #terminal");
    expect(await say("steered", "#a")).toBe("claw2 answers #a");
    expect(world.api.trail("#a")).toEqual(["claw2:200"]);
  });

  test("a project's workspace stays on its accounts, which serve nothing else (rule 16)", async () => {
    expect(await say("project", "#a", { agent: "client" })).toBe("client answers #a");
    world.api.account("client").exhaust();
    await expect(say("project", "#b", { agent: "client" })).rejects.toThrow("rate limit");
    expect(world.api.trail("#a")).toEqual(["client:200", "client:429"]);
  });

  test("an organisation's refusal is shown, and the turn goes nowhere else (rule 16)", async () => {
    world.api.account("claw1").fault = FAULTS.orgRefusal;
    await expect(say("org", "#org")).rejects.toThrow(/subscription|organi[sz]ation/);
    expect(new Set(world.api.trail("#org"))).toEqual(new Set(["claw1:403"]));
  });
});

describe("logins", () => {
  test("an empty token file or an apiKeyHelper refuses that account by name (rule 1)", async () => {
    const { home } = world;
    const settings = home.write(".claude-claw2/settings.json", { apiKeyHelper: `echo ${tokenOf("stranger")}` });
    home.tokenLogin("claw3", "\n");
    onTestFinished(() => {
      rmSync(settings);
      home.tokenLogin("claw3");
    });
    await expect(say("own", "#a", { model: `claw2/${FABLE}` })).rejects.toThrow(
      `claw2 cannot run: ${settings} sets apiKeyHelper`,
    );
    await expect(say("own", "#a", { model: `claw3/${FABLE}` })).rejects.toThrow(/claw3 .*claw3\.token is empty/);
    expect(world.api.requests).toEqual([]);
    world.api.account("claw1").exhaust();
    expect(await say("own", "#b")).toBe("claw4 answers #b");
  });

  test("a dead login is benched until the user signs in again (rule 17)", async () => {
    world.api.account("claw1").fault = FAULTS.deadLogin;
    expect(await say("dead", "#a")).toBe("claw2 answers #a");
    world.api.reset();
    expect(await say("dead-2", "#b")).toBe("claw2 answers #b");
    world.home.login("claw1", { folder: ".claude" });
    expect(await say("dead-3", "#c")).toBe("claw1 answers #c");
  });

  test("a folder that someone else signed in to is skipped, even by a warm process (rule 18)", async () => {
    await say("drift", "#a");
    world.home.login("claw1", { folder: ".claude", person: "stranger" });
    onTestFinished(() => void world.home.login("claw1", { folder: ".claude" }));
    expect(await say("drift", "#b")).toBe("claw2 answers #a #b");
  });
});

describe("under strain", () => {
  test("five conversations on one limit make five moves, and none sees another's history (rule 11)", async () => {
    const names = ["p1", "p2", "p3", "p4", "p5"];
    await Promise.all(names.map((name) => say(name, `#${name}`)));
    world.api.account("claw1").exhaust();
    const answers = await Promise.all(names.map((name) => say(name, `#${name}-b`)));
    expect(answers).toEqual(names.map((name) => `claw2 answers #${name} #${name}-b`));
    expect(
      world.store.moves
        .latest(99)
        .map(({ conversation }) => conversation.slice(-2))
        .sort(),
    ).toEqual(names);
  });

  test("back-to-back turns keep their order across a hop", async () => {
    world.api.onRequest = ({ tags }) => void (tags.length > 1 && world.api.account("claw1").exhaust());
    const answers = await Promise.all(["#a", "#b", "#c"].map((tag) => say("queue", tag)));
    expect(answers.map((answer) => answer!.split(" ").length - 2).sort()).toEqual([1, 2, 3]);
    expect(world.api.requests.at(-1)).toMatchObject({
      account: "claw2",
      tags: expect.toSatisfy((tags) => new Set(tags).size === 3),
    });
  });

  test("cancelling during a hop tries no further account and leaves no process", async () => {
    const { api, gateway } = world;
    const before = claudesOf(gateway.pid).map(({ pid }) => pid);
    await say("cancel", "#a");
    api.account("claw1").exhaust();
    api.account("claw2").exhaust();
    api.onRequest = ({ account }) =>
      account === "claw2" && gateway.rpc.call("chat.abort", { sessionKey: "agent:main:cancel" }).then(() => {});
    await say("cancel", "#b").catch(() => {});
    await until(() => claudesOf(gateway.pid).every(({ pid }) => before.includes(pid)), "the process to end");
    expect(api.requests.map(({ account }) => account)).toEqual(["claw1", "claw1", "claw2"]);
    api.onRequest = undefined;
    expect(await say("cancel", "#c")).toMatch(/^claw3 answers #a (#b )?#c$/);
  });

  test("with the store locked a turn still hops, and the evidence is written later (rule 20)", async () => {
    const { api, gateway, store } = world;
    const holder = new Sqlite(world.home.paths.storeFile).exec("BEGIN IMMEDIATE");
    onTestFinished(() => void holder.close());
    api.account("claw1").exhaust();
    expect(await say("locked", "#a")).toBe("claw2 answers #a");
    expect(await say("locked-2", "#b")).toBe("claw2 answers #b");
    expect(api.trail("#b")).toEqual(["claw2:200"]);
    await until(() => gateway.log.includes("database is locked"), "the fault to be reported");
    holder.exec("ROLLBACK");
    await until(() => store.facts.evidence().get("claw1")?.refusals.length, "the refusal to be written");
  });

  test.for(["missing", "garbage"])("a %s transcript never wedges a session", async (kind) => {
    await say(kind, `#${kind}`);
    const projects = join(world.home.dir, ".claude", "projects");
    world.api.account("claw1").exhaust();
    world.api.onRequest = ({ account }) => {
      if (account !== "claw1") return;
      for (const name of readdirSync(projects, { recursive: true, encoding: "utf8" }).filter((path) =>
        path.endsWith(".jsonl"),
      )) {
        if (kind === "missing") rmSync(join(projects, name));
        else writeFileSync(join(projects, name), "\0garbage\n");
      }
    };
    expect(await say(kind, "#b")).toMatch(/^claw2 answers .*#b$/);
    expect(await say(kind, "#c")).toMatch(/^claw2 answers .*#b #c$/);
  });

  test("a restarted gateway remembers the limit and the conversation", async () => {
    await say("restart", "#a");
    world.api.account("claw1").exhaust();
    await say("restart", "#b");
    await world.gateway.stop();
    await world.gateway.start();
    expect(await say("restart", "#c")).toBe("claw2 answers #a #b #c");
    expect(world.api.trail("#c")).toEqual(["claw2:200"]);
  }, 300_000);
});

describe("after a change of config, with no restart", () => {
  beforeAll(async () => {
    world.refill();
    await say("reload", "#a");
    await world.gateway.reconfigure((block) => {
      Object.assign(block.pool, { strategy: "reset-aware", paidOverage: "last-resort" });
    });
  });
  const read = (account: string) => say(`read-${account}`, "#read", { model: `${account}/${FABLE}` });

  test("a conversation that was warm goes on", async () => {
    expect(await say("reload", "#b")).toBe("claw1 answers #a #b");
  });

  test("reset-aware takes the account whose week ends soonest", async () => {
    world.api.account("claw3").use("seven_day", 0.3, 3_600_000);
    await Promise.all(["claw1", "claw3"].map(read));
    expect(await say("soonest", "#a")).toBe("claw3 answers #a");
  });

  test("paid overage serves as a last resort, before the ladder, and the log says so (rule 10)", async () => {
    world.api.account("claw1").exhaust().overage = true;
    await read("claw1");
    for (const account of ALL.slice(1)) world.api.account(account).exhaust();
    expect(await say("money", "#a")).toBe("claw1 answers #a");
    expect(world.api.trail("#a")).toEqual(["claw2:429", "claw3:429", "claw4:429", "claw1:200"]);
    expect(world.api.requests.at(-1)!.model).toBe(FABLE);
    expect(world.gateway.log).toMatch(/multi-clawd: .*claw1.*paid overage/);
  });
});

describe("with adaptive, and a reserve on the first account", () => {
  beforeAll(() =>
    world.gateway.reconfigure((block, host) => {
      // From here on the host reloads nothing, as when it refuses to, which depends on timing.
      host.gateway.reload = { mode: "off" };
      Object.assign(block.pool, { strategy: "adaptive", paidOverage: "never" });
      block.accounts[0].reserve = 0.3;
    }),
  );
  const seeWeek = (account: string, used: number, hours: number) => {
    const at = Date.now();
    const resetsAt = at + hours * 3_600_000;
    world.store.facts.record(account, [{ kind: "reading", at, window: "seven_day", used, resetsAt }]);
  };

  test("a new conversation goes where quota is about to expire, and stays while warm", async () => {
    for (const account of ALL) seeWeek(account, account === "claw3" ? 0.1 : 0.95, account === "claw3" ? 1 : 160);
    expect(await say("expiring", "#a")).toBe("claw3 answers #a");
    seeWeek("claw3", 0.98, 160);
    seeWeek("claw2", 0.1, 1);
    expect(await say("expiring", "#b")).toBe("claw3 answers #a #b");
  });

  test("the reserve stops a gateway turn, and not a terminal's", async () => {
    for (const account of ALL) seeWeek(account, account === "claw1" ? 0.75 : 1, 24);
    await expect(say("reserved", "#a")).rejects.toThrow(/claw1 is keeping the last 30%/);
    const { stdout } = await world.home.cli(["run", "-p", "#mine"]);
    expect(stdout).toContain("claw1 answers #mine");
  });
});

describe("after edits that the host does not reload", () => {
  let seen: number;
  beforeAll(async () => {
    await world.gateway.reconfigure((block, host) => {
      host.gateway.reload = { mode: "off" };
      block.pool.strategy = "ordered";
    });
    seen = world.gateway.log.length;
  });
  const edit = async (...args: string[]) => expect(await world.home.cli(args)).toMatchObject({ exitCode: 0 });

  test("disable and reorder steer the next turn, even of a warm conversation", async () => {
    expect(await say("edited", "#a")).toBe("claw1 answers #a");
    await edit("disable", "claw1");
    await edit("reorder", "claw4");
    expect(await say("edited", "#b")).toBe("claw4 answers #a #b");
  });

  test("a warm process does not keep the token of a ref that was replaced (rule 1)", async () => {
    await edit("config", "set", "accounts.claw4.oauthTokenRef.id", "OTHER_TOKEN");
    expect(await say("edited", "#c")).toBe("other answers #a #b #c");
  });

  test("a removed account serves no turn, and its own backend refuses by name", async () => {
    await edit("remove", "claw4");
    await expect(say("removed", "#a", { model: `claw4/${FABLE}` })).rejects.toThrow("claw4 is no longer in the config");
    expect(await say("edited", "#d")).toBe("claw2 answers #a #b #c #d");
    expect(world.api.requests).toHaveLength(1);
  });

  test("a project keeps an account from the moment that it has it (rule 16)", async () => {
    await edit("config", "set", "projects.client.accounts", "client,claw2");
    expect(await say("edited", "#e")).toBe("claw3 answers #a #b #c #d #e");
  });

  test("a half-written file leaves the last good config standing", async () => {
    const { configFile } = world.home.paths;
    writeFileSync(configFile, readFileSync(configFile, "utf8").slice(0, 300));
    expect(await say("edited", "#f")).toBe("claw3 answers #a #b #c #d #e #f");
    await until(() => world.gateway.log.includes("the last good config stands"), "the warning");
    expect(world.gateway.log.slice(seen)).not.toContain("reload applied");
  });
});
