// The installed command against `node -e 0`. First `list` with 20 accounts, then every report and edit at a usual size
// and at ten times it, worst first. History is written past the store's bound of 10,000 rows, which only SQL can do.
// `doctor` runs without OpenClaw on PATH, whose own start would hide ours.
import Sqlite from "better-sqlite3";
import { withoutOpenClaw, withPluginInstalled } from "../test/cli/setup/world.ts";
import { Home } from "../test/support/home.ts";
import { installCommand } from "../test/support/installed.ts";
import { interleave, reportRatio, timed } from "./measure.ts";

const HOUR = 3_600_000;
const SIZES = [
  { accounts: 5, moves: 10_000, pins: 5000 },
  { accounts: 50, moves: 100_000, pins: 50_000 },
];

/** An edit is followed by the one that undoes it. */
const COMMANDS = [
  ["--help"],
  ["list"],
  ["status claw2"],
  ["explain"],
  ["history"],
  ["history -n 10000"],
  ["chain"],
  ["chain --json"],
  ["doctor"],
  ["config show"],
  ["config set pool.strategy drain", "config set pool.strategy adaptive"],
  ["add extra", "remove extra"],
  ["rename claw2 work", "rename work claw2"],
  ["disable claw2", "enable claw2"],
  ["reorder claw2", "reorder claw1"],
  ["reset claw3"],
  ["accept claw2"],
  ["setup --yes"],
  ["update --check"],
  ["uninstall --dry-run"],
];

const upTo = (count: number) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

function populate({ accounts, moves, pins }: (typeof SIZES)[number]): Home {
  const home = new Home();
  const ids = Array.from({ length: accounts }, (_, index) => `claw${index + 1}`);
  const block = { accounts: ids.map((id) => home.login(id)), pool: { accounts: ids, strategy: "adaptive" } };
  home.configure(block, { agents: { defaults: { model: "clawd/claude-opus-5" } } });
  withoutOpenClaw(home);
  withPluginInstalled(home);

  const [store, at] = [home.store(), Date.now()];
  for (const [index, id] of ids.entries()) {
    const used = index / accounts;
    store.facts.record(id, [
      { kind: "reading", at, window: "five_hour", used, resetsAt: at + 2 * HOUR },
      { kind: "reading", at, window: "seven_day", used, resetsAt: at + (index + 9) * HOUR },
      { kind: "reading", at, window: "seven_day", scope: "fable", used, resetsAt: at + 70 * HOUR },
    ]);
  }
  store.database.close();
  new Sqlite(home.paths.storeFile)
    .exec(`${upTo(moves)} INSERT INTO moves (at, conversation, origin, model, fromAccount, toAccount, reason)
      SELECT ${at} - i, 'chat-' || i, 'gateway', 'opus', 'claw1', 'claw2', 'claw1 is at its 5-hour limit' FROM n`)
    .close();
  // Entries of 1 kB, one in ten of which bypasses the pool.
  new Sqlite(home.write(".openclaw/agents/main/agent/openclaw-agent.sqlite", ""))
    .exec(`CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT);
      ${upTo(pins)} INSERT INTO session_nodes SELECT 'agent:main:chat-' || i, json_object('notes', hex(zeroblob(450)),
        'providerOverride', iif(i % 10, 'clawd', 'claude-cli'), 'modelOverride', 'claude-opus-5') FROM n`)
    .close();
  return home;
}

const installed = new Home();
const command = await installCommand(installed);

const floorIn = (home: Home) => () => timed(() => home.run(process.execPath, ["-e", "0"]));

/** The mean time of these lines. `chain` exits with 1 for what it finds. */
const linesIn = (home: Home, lines: string[]) => async () => {
  const run = async () => {
    for (const line of lines) {
      const { exitCode, stderr } = await home.run(process.execPath, [command, ...line.split(" ")]);
      if (exitCode !== (line.startsWith("chain") ? 1 : 0))
        throw new Error(`${line} exited with ${exitCode}: ${stderr}`);
    }
  };
  return (await timed(run)) / lines.length;
};

const twenty = populate({ ...SIZES[0], accounts: 20 });
const { floor, list } = await interleave(41, { floor: floorIn(twenty), list: linesIn(twenty, ["list"]) });
reportRatio("list, 20 accounts", list, { name: "node -e 0", ms: floor }, 2.5);
twenty.remove();

for (const size of SIZES) {
  const home = populate(size);
  const measures = Object.fromEntries(COMMANDS.map((lines) => [lines.join(" / "), linesIn(home, lines)]));
  const { floor: ms, ...times } = await interleave<string>(3, { floor: floorIn(home), ...measures });
  console.log(`  ${size.accounts} accounts, ${size.moves} moves, ${size.pins} session pins`);
  for (const [name, time] of Object.entries(times).sort(([, a], [, b]) => b - a)) {
    reportRatio(`  ${name}`, time, { name: "node -e 0", ms });
  }
  home.remove();
}
installed.remove();
