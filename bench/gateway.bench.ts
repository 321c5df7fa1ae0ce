// Turns through one real gateway, the pool beside the bundled `claude-cli` backend. Each figure is the median of the
// host's own time for a turn (`meta.durationMs`), with the backends taking turns and the gateway at rest between them.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { findTranscript } from "../src/claude/transcripts.ts";
import { StandInApi } from "../test/support/api/index.ts";
import { Gateway } from "../test/support/gateway.ts";
import { Home } from "../test/support/home.ts";
import { interleave, reportRatio } from "./measure.ts";

const [BUNDLED, POOL] = ["claude-cli/claude-fable-5", "clawd/claude-fable-5"];

const api = await StandInApi.start();
const home = new Home(api);
home.login("native", { folder: ".claude" });
const accounts = [home.login("claw1"), home.login("claw2")];
const block = { accounts, pool: { accounts: ["claw1", "claw2"] }, monitor: { poll: false } };
const gateway = await Gateway.launch(home, block, { agents: { defaults: { model: POOL } } });
const store = home.store();

async function turn(session: string, model: string, expected: string): Promise<number> {
  await sleep(250);
  const { text, ms } = await gateway.turn(session, "Hello", { model });
  if (text !== `${expected} answers`) throw new Error(`Expected ${expected} to answer, but got: ${text}`);
  return ms;
}

/** A follow-up turn that claw1 refuses. `bulk` bytes of bookkeeping rows make the transcript large. */
async function hop(session: string, bulk = 0): Promise<number> {
  await turn(session, POOL, "claw1");
  if (bulk > 0) {
    const { session_id } = JSON.parse(api.requests.at(-1)!.body.metadata.user_id);
    const row = `${JSON.stringify({ type: "api-request-blob", text: "x".repeat(10_000) })}\n`;
    await sleep(300);
    appendFileSync(findTranscript([accounts[0].configDir!], session_id)!.file, row.repeat(bulk / row.length));
  }
  api.account("claw1").exhaust();
  const ms = await turn(session, POOL, "claw2");
  api.reset();
  store.database.transact((sql) => sql("DELETE FROM facts").run());
  return ms;
}

try {
  for (const model of [BUNDLED, POOL, BUNDLED, POOL]) await gateway.turn("warm-up", "Hello", { model });
  const followUp = await interleave(41, {
    bundled: () => turn("bundled", BUNDLED, "native"),
    pool: () => turn("pool", POOL, "claw1"),
  });
  reportRatio("follow-up turn", followUp.pool, { name: "claude-cli", ms: followUp.bundled }, 1.05);

  const first = await interleave(11, {
    bundled: (round) => turn(`bundled-${round}`, BUNDLED, "native"),
    pool: (round) => turn(`pool-${round}`, POOL, "claw1"),
    hop: (round) => hop(`hop-${round}`),
  });
  const floor = { name: "claude-cli's first turn", ms: first.bundled };
  reportRatio("first turn", first.pool, floor);
  reportRatio("turn that hits a limit and hops", first.hop, floor, 1.1);
  reportRatio("the same with a 200 MB transcript, once", await hop("large", 200e6), floor);
} finally {
  await gateway.stop();
  await api.close();
  store.database.close();
  home.remove();
}
