// `stats` over generated transcripts, beside `cat` of the same files; both read from the page cache. A session has 50
// turns, each a prompt, four answers and three 6 kB tool results, and is hard-linked into a second account as a handover
// leaves it. The default sizes are 20 and 200 MB; STATS_MB=2000 adds another. Memory is the command's peak RSS.
// Then what `sync` adds to a swap when nothing has changed, and what `shell-init` adds to a new shell.
import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { SYNC_KINDS } from "../schemas/config/sync.ts";
import { editJson } from "../src/claude/edit-json.ts";
import { checkConfig } from "../src/config/check.ts";
import { sync } from "../src/terminal/sync/index.ts";
import { CLI, Home } from "../test/support/home.ts";
import { answerRow, promptRow, toolResultRow } from "../test/support/transcript.ts";
import { interleave, reportRatio, reportValue, timed } from "./measure.ts";

const TURNS = 50;
const CODE = 'export const name = read("some/file.ts", { lines: 120 });\n'.repeat(100);
const PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Returns its size. */
function writeSession(home: Home, count: number): number {
  const [session, cwd] = [randomUUID(), `/work/${count % 20}`];
  let at = Date.now() - 86_400_000;
  const place = () => {
    at += 5000;
    return { session, cwd, at };
  };
  const step = () => answerRow(place(), { text: CODE.slice(0, 600) }) + toolResultRow(place(), CODE);
  const text = Array.from(
    { length: TURNS },
    () => promptRow(place()) + step() + step() + step() + answerRow(place()),
  ).join("");
  const path = `projects/${count % 20}/${session}.jsonl`;
  const link = join(home.dir, ".claude-b", path);
  mkdirSync(dirname(link), { recursive: true });
  linkSync(home.write(`.claude-a/${path}`, text), link);
  return text.length;
}

async function measureStats(home: Home): Promise<void> {
  home.configure({ accounts: [home.login("a"), home.login("b")], pool: { accounts: ["a", "b"] } });
  let [sessions, bytes] = [0, 0];
  for (const megabytes of [20, 200, ...(process.env.STATS_MB ? [Number(process.env.STATS_MB)] : [])]) {
    while (bytes < megabytes * 1e6) bytes += writeSession(home, sessions++);
    let peak = 0;
    const { stats, cat } = await interleave(3, {
      stats: () =>
        timed(async () => {
          const { stdout, stderr } = await home.run(process.execPath, ["--import", PEAK, CLI, "stats", "--json"]);
          if (JSON.parse(String(stdout)).total.turns !== sessions * TURNS) throw new Error("The count is wrong");
          peak = Number(stderr);
        }),
      cat: () => timed(() => home.run("sh", ["-c", "cat ../.claude-a/projects/*/* | wc -l"])),
    });
    reportRatio(`stats, ${megabytes} MB`, stats, { name: "cat | wc -l", ms: cat });
    reportValue("  its memory", peak / 1024, "MB");
  }
}

async function measureSync(home: Home, count: number): Promise<void> {
  const accounts = Array.from({ length: count }, (_, index) => home.login(`s${count}-${index}`));
  for (let index = 0; index < 20; index += 1) home.write(`.claude-${accounts[0].id}/skills/${index}/SKILL.md`, "x");
  const servers = ["one", "two", "three"].map((name) => ({ path: ["mcpServers", name], value: { command: name } }));
  await editJson(join(accounts[0].configDir!, ".claude.json"), () => servers);
  const block = { accounts, pool: { accounts: accounts.map(({ id }) => id) }, sync: { kinds: SYNC_KINDS } };
  const { config } = checkConfig(block, home.paths);
  await sync(config);
  const { ms } = await interleave(9, { ms: () => timed(() => sync(config, { only: config.accounts[1] })) });
  reportValue(`sync at a swap, ${count} accounts with 20 skills and 3 servers`, ms, "ms");
}

const home = new Home();
try {
  await measureStats(home);
  for (const count of [5, 50]) await measureSync(home, count);
  const { node, init, best } = await interleave(7, {
    node: () => timed(() => home.run(process.execPath, ["-e", "0"])),
    init: () => timed(() => home.cli(["shell-init", "zsh"])),
    best: () => timed(() => home.cli(["shell-init", "zsh", "--best"])),
  });
  reportRatio("shell-init", init, { name: "node -e 0", ms: node });
  reportRatio("shell-init --best", best, { name: "node -e 0", ms: node });
} finally {
  home.remove();
}
