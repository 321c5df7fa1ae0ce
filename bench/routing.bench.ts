// `simulate` on 100,000 turns through the built command, beside Node reading the same file. Then one choice among 50
// accounts, each time after another process has written, beside the bare read of their facts. Then the simulated tables
// of docs/strategies.md, which take some minutes; ROUTING_ROUNDS=0 leaves them out.
import { decide, takeSeat } from "../src/pool/decide.ts";
import { type Fact, FIVE_HOUR, WEEKLY } from "../src/pool/evidence.ts";
import { policyOf } from "../src/pool/policy.ts";
import { generate } from "../src/pool/simulate/generate.ts";
import { Home } from "../test/support/home.ts";
import { interleave, reportRatio, reportValue, timed } from "./measure.ts";
import { FAMILIES } from "./routing/family.ts";
import { printTable } from "./routing/table.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];

async function measureSimulate(home: Home): Promise<void> {
  const capacities = [4000, 4000, 4000, 4000];
  const { accounts, turns } = generate({ capacities, load: 0.9, hours: "office", days: "even", weeks: 14, seed: 1 });
  const played = turns.slice(0, 100_000);
  const file = home.write("workload.json", JSON.stringify({ accounts, turns: played }));
  const parse = "JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))";
  const { simulate, floor } = await interleave(3, {
    simulate: () => timed(() => home.cli(["simulate", "--workload", file, "--json"], { reject: true })),
    floor: () => timed(() => home.run(process.execPath, ["-e", parse, file], { reject: true })),
  });
  reportRatio(`simulate, ${played.length} turns`, simulate, { name: "parsing the file", ms: floor });
  reportValue("the same", simulate / 1000, "s", 3);
}

const readingsAt = (at: number, index: number): Fact[] => [
  { kind: "reading", at, window: FIVE_HOUR, used: (index % 10) / 9, resetsAt: at + (1 + (index % 4)) * HOUR },
  { kind: "reading", at, window: WEEKLY, used: (index % 7) / 8, resetsAt: at + (1 + index) * 3 * HOUR },
];

async function measureChoice(home: Home): Promise<void> {
  const [store, other] = [home.store(), home.store()];
  const members = Array.from({ length: 50 }, (_, index) => ({ id: `claw${index}`, enabled: true }));
  const policy = policyOf({ strategy: "adaptive" });
  const turnOf = (conversation: string) => ({ model: "claude-fable-5", origin: "gateway" as const, conversation });
  const now = Date.now();
  for (const [index, { id }] of members.entries()) {
    const history = Array.from({ length: 1000 }, (_, age) => readingsAt(now - age * 5 * MINUTE, index));
    const who = { at: 0, seat: id, email: `${id}@example.com`, tier: "default_claude_max_5x" };
    other.facts.record(id, [
      ...history.flat(),
      { kind: "identity", ...who },
      { kind: "pin", ...who },
      { kind: "success", at: now, model: "fable-5" },
      { kind: "overage", at: now, available: false, inUse: false },
    ]);
  }
  for (let age = 2000; age >= 0; age -= 1) {
    const [turn, at] = [turnOf(`old ${age}`), now - age * MINUTE];
    const choice = decide(other, members, policy, turn, at);
    if (choice.kind === "serve") takeSeat(other, turn, choice, at);
  }

  const afterWrite = (action: () => unknown) => (round: number) => {
    other.facts.record(members[round % 50].id, readingsAt(now + round, round % 50));
    return timed(action);
  };
  const { choice, floor } = await interleave(500, {
    choice: afterWrite(() => decide(store, members, policy, turnOf("new"), now)),
    floor: afterWrite(() => store.database.read((sql) => sql("SELECT account, body FROM facts").all(), [])),
  });
  const rows = store.database.read((sql) => sql("SELECT count(*) FROM samples").pluck().get(), 0);
  reportRatio(`a choice among 50 accounts, ${rows} history rows`, choice, { name: "reading the facts", ms: floor });
  reportValue("the same", choice, "ms", 1);
  for (const each of [store, other]) each.database.close();
}

const home = new Home();
try {
  await measureSimulate(home);
  await measureChoice(home);
} finally {
  home.remove();
}
const rounds = Number(process.env.ROUTING_ROUNDS ?? 2);
if (rounds > 0) for (const family of FAMILIES) printTable(family, rounds);
