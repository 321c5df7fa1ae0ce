// `npm run test:soak`. SOAK_SEED picks other faults, and SOAK_TURNS another length.
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { FABLE, useGateway } from "../plugin/world.ts";
import type { ModelRequest } from "../support/api/index.ts";
import { blocksOf } from "../support/api/model.ts";
import { claudesOf, descendantsOf } from "../support/processes.ts";
import { Terminal } from "../support/tmux.ts";
import { until } from "../support/until.ts";
import { atApi, type Fault, Outages, type Step, script } from "./faults.ts";

const SEED = Number(process.env.SOAK_SEED ?? 1);
const TURNS = Number(process.env.SOAK_TURNS ?? 500);
const ACCOUNTS = ["claw1", "claw2", "claw3", "claw4"];
const API_FAULTS: Fault[] = ["limit", "limit", "dead login", "throttle", "529", "cut stream"];

const world = useGateway((home) => ({
  block: {
    accounts: [home.login("claw1"), home.login("claw2"), home.login("claw3"), home.tokenLogin("claw4")],
    pool: { accounts: ACCOUNTS, strategy: "adaptive" },
  },
  host: { agents: { defaults: { model: `clawd/${FABLE}`, maxConcurrent: 8 } } },
}));

interface Turn extends Step {
  conversation: string;
  tag: string;
  injected?: boolean;
  answered?: boolean;
}

const conversations = (prefix: string, length: number, seed: number, turns: number, faults: Fault[]) =>
  Array.fromAsync({ length }, async (_, number): Promise<Turn[]> => {
    const conversation = `${prefix}${number}`;
    const steps = await script(seed + number, Math.ceil(turns), faults);
    return steps.map((step, index) => ({ ...step, conversation, tag: `#${conversation}-${index}` }));
  });
const userOf = ({ body }: ModelRequest) => JSON.parse(body.metadata.user_id);

function footprint(pid: number) {
  const megabytes = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
  return {
    megabytes: Math.round(megabytes),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    processes: descendantsOf(pid).length,
  };
}

test("eight conversations and two terminals on four accounts survive every fault", { timeout: 3_600_000 }, async () => {
  const { api, gateway, home } = world;
  const outages = new Outages(world);
  const chats = await conversations("g", 8, SEED * 100, TURNS / 8, [...API_FAULTS, "cancel", "kill"]);
  const screens = await conversations("t", 2, SEED * 100 + 50, TURNS / 20, API_FAULTS);
  const byTag = new Map([...chats, ...screens].flat().map((turn) => [turn.tag, turn]));
  const wrong: string[] = [];
  const uuids = new Map<string, string>();

  function check(request: ModelRequest, turn: Turn): void {
    const { account, tags } = request;
    const own = [...byTag.values()].filter(({ conversation }) => conversation === turn.conversation);
    const expected = own.filter(({ tag, answered }) => answered || tags.includes(tag)).map(({ tag }) => tag);
    if (tags.join() !== expected.join()) wrong.push(`${turn.tag} arrived with ${tags}, not ${expected}`);
    const uuid = userOf(request).account_uuid;
    if (!ACCOUNTS.includes(account) || (uuids.get(account) ?? uuid) !== uuid)
      wrong.push(`${turn.tag} went as ${account} with the id ${uuid}`);
    uuids.set(account, uuid);
  }

  api.onRequest = async (request) => {
    const turn = byTag.get(request.tags.at(-1)!);
    if (!turn || !request.body.tools?.length) return;
    check(request, turn);
    const command = JSON.parse(world.counter(turn.tag.slice(1)).prompt.slice(7, -2));
    const hasCalled = request.body.messages
      .flatMap(blocksOf)
      .some(({ input }: any) => input?.command === command.command);
    const calls = turn.usesTool && !hasCalled;
    const reply = [
      calls ? { type: "tool_use", name: "Bash", input: command } : { type: "text", text: `done ${turn.tag.slice(1)}.` },
    ];
    if (!turn.fault || turn.injected !== undefined || (calls && turn.isLate)) return { reply };

    turn.injected = true;
    if (turn.fault === "cancel")
      await gateway.rpc.call("chat.abort", { sessionKey: `agent:main:${turn.conversation}` });
    else if (turn.fault === "kill") {
      const victim = claudesOf(gateway.pid).find(({ command: line }) => line.includes(userOf(request).session_id));
      process.kill(victim!.pid, "SIGKILL");
    } else {
      const override = atApi(turn.fault, request, outages);
      turn.injected = override !== undefined;
      return { reply, ...override };
    }
    return { reply };
  };

  const footprints: ReturnType<typeof footprint>[] = [];
  async function converse(turns: Turn[]): Promise<void> {
    for (const turn of turns) {
      const answer = await world.say(turn.conversation, turn.tag).catch((error) => `failed: ${error.message}`);
      const isEnded = turn.fault === "cancel" || turn.fault === "kill";
      turn.answered = !isEnded && answer!.endsWith(`done ${turn.tag.slice(1)}.`);
      if (!turn.answered && !isEnded) wrong.push(`${turn.tag} (${turn.fault}) got: ${answer}`);
      if (turns === chats[0]) footprints.push(footprint(gateway.pid));
    }
  }

  async function type(turns: Turn[]): Promise<void> {
    const terminal = await Terminal.cli(home, [
      "run",
      "--model",
      FABLE,
      "--allowedTools",
      "Bash",
      "--permission-mode",
      "default",
    ]);
    onTestFinished(() => terminal.close());
    await terminal.sees("❯", 180_000);
    for (const turn of turns) {
      await terminal.type(`say ${turn.tag} now`);
      await terminal.sees(`say ${turn.tag} now`);
      await terminal.press("Enter");
      await terminal.sees(`done ${turn.tag.slice(1)}.`, 180_000);
      turn.answered = true;
    }
    const claudes = descendantsOf(await terminal.pid()).filter(({ command }) => /claude(\.exe)? /.test(command));
    expect(claudes).toHaveLength(1);
  }

  await Promise.all([...chats.map(converse), ...screens.map(type)]);

  const all = [...byTag.values()];
  const injected = Object.groupBy(
    all.filter((turn) => turn.injected),
    ({ fault }) => fault!,
  );
  const halves = [footprints.slice(5, footprints.length / 2), footprints.slice(footprints.length / 2)];
  const least = (key: "megabytes" | "descriptors" | "processes") =>
    halves.map((half) => Math.min(...half.map((entry) => entry[key])));
  console.log({
    turns: all.length,
    moves: world.store.moves.latest(10_000).length,
    faults: Object.fromEntries(Object.entries(injected).map(([fault, turns]) => [fault, turns!.length])),
    leastInEachHalf: {
      megabytes: least("megabytes"),
      descriptors: least("descriptors"),
      processes: least("processes"),
    },
  });

  expect(wrong).toEqual([]);
  const runs = (turn: Turn) => world.counter(turn.tag.slice(1)).count();
  expect(all.filter((turn) => runs(turn) > 1 || (turn.usesTool && turn.answered && runs(turn) === 0))).toEqual([]);
  await until(() => claudesOf(gateway.pid).length <= chats.length, "replaced processes to end");
  expect(least("descriptors")[1]).toBeLessThan(least("descriptors")[0] + 25);
  expect(least("megabytes")[1]).toBeLessThan(least("megabytes")[0] * 1.3);
});
