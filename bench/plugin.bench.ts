// What the plugin costs a real gateway, at ten times the usual size. Turns run under Node's CPU profiler, and a
// block is an unbroken run of samples with the plugin's code on the stack, the host's functions that it calls included.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { StandInApi } from "../test/support/api/index.ts";
import { freePort, Gateway } from "../test/support/gateway.ts";
import { Home } from "../test/support/home.ts";
import { median, reportValue } from "./measure.ts";

const [ACCOUNTS, MOVES, FOLDERS] = [50, 100_000, 40];

/** `name` is the outermost of our functions in it. */
type Block = { name: string; ms: number };

function blocksIn({ nodes, samples, timeDeltas }: any): Block[] {
  const byId = new Map<number, any>(nodes.map((node: any) => [node.id, node]));
  for (const node of nodes) {
    const { url, functionName } = node.callFrame;
    if (/multi-clawd.*\/dist\//.test(url)) node.ours ??= functionName;
    for (const child of node.children ?? []) byId.get(child).ours = node.ours;
  }
  const blocks = new Set<Block>();
  let block: Block | undefined;
  for (const [index, id] of samples.entries()) {
    const { ours, callFrame } = byId.get(id);
    if (callFrame.functionName === "(garbage collector)") continue;
    if (ours === undefined) block = undefined;
    else {
      block ??= { name: ours, ms: 0 };
      blocks.add(block);
      block.ms += timeDeltas[index] / 1000;
    }
  }
  return [...blocks].sort((a, b) => b.ms - a.ms);
}

async function profiled(inspectorPort: number, work: () => Promise<void>) {
  const [target]: any = await (await fetch(`http://127.0.0.1:${inspectorPort}/json`)).json();
  const socket = new WebSocket(target.webSocketDebuggerUrl, { maxPayload: 0 });
  await once(socket, "open");
  const call = async (method: string) => {
    socket.send(JSON.stringify({ id: 1, method }));
    return JSON.parse(String((await once(socket, "message"))[0])).result;
  };
  await call("Profiler.enable");
  await call("Profiler.start");
  await work();
  const { profile } = await call("Profiler.stop");
  socket.terminate();
  return profile;
}

const api = await StandInApi.start();
const home = new Home(api);
const ids = Array.from({ length: ACCOUNTS }, (_, index) => `claw${index + 1}`);
const accounts = ids.map((id) => home.login(id));
for (const id of ids)
  for (let index = 0; index < FOLDERS; index += 1) home.write(`.claude-${id}/projects/-p${index}/a.jsonl`, "");
const store = home.store();
store.database.transact((sql) =>
  sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
    INSERT INTO moves (at, conversation, origin, model, fromAccount, toAccount, reason)
    SELECT i, 'c' || i, 'gateway', 'm', 'claw1', 'claw2', 'a limit' FROM n`).run(MOVES),
);

const block = { accounts, pool: { accounts: ids, strategy: "adaptive" } };
const gateway = await Gateway.install(home, block, { agents: { defaults: { model: "clawd/claude-fable-5" } } });
try {
  const port = await freePort();
  await gateway.start({ NODE_OPTIONS: `--inspect=127.0.0.1:${port}`, OPENCLAW_DIAGNOSTICS: "plugin.load-profile" });
  await gateway.turn("warm-up", "Hello");
  // The host goes on loading the plugin in a worker, once for each provider that it lists.
  for (let seen = 0; seen !== gateway.log.split("load-profile").length; await sleep(8000))
    seen = gateway.log.split("load-profile").length;

  const profile = await profiled(port, async () => {
    for (let round = 0; round < 6; round += 1) {
      await gateway.turn(`s${round % 2}`, "Hello");
      api.account(api.requests.at(-1)!.account).exhaust();
      await gateway.turn(`s${round % 2}`, "Again");
    }
  });

  const timeOf = (phase: string) =>
    median(
      [...gateway.log.matchAll(new RegExp(`phase=${phase} plugin=multi-clawd elapsedMs=([\\d.]+)`, "g"))].map(
        ([, ms]) => Number(ms),
      ),
    );
  reportValue(`registering ${ACCOUNTS} accounts, by the host's clock`, timeOf("\\w+:register"), "ms", 100);
  reportValue("the host's copying and parsing of the plugin before that", timeOf("\\w+"), "ms");
  const [{ name, ms }] = blocksIn(profile);
  reportValue(`longest block of the event loop in 12 turns, 6 hops and the polls (${name})`, ms, "ms", 20);
} finally {
  await gateway.stop();
  await api.close();
  store.database.close();
  home.remove();
}
