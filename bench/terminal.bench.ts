// The real interactive `claude` in tmux, with requests timed at the stand-in API.
// A swap runs from the refusal to the request on the next account. Its floor is a bare `claude --resume` of the same
// transcript, from the start of the process to its request. A long transcript is a short conversation after rows of
// earlier branches. The default sizes are none and 50 MB; TRANSCRIPT_MB=200 adds another.
// The hook and the status line are timed against a live session. Idle memory and CPU come from /proc, so Linux only.
import { randomUUID } from "node:crypto";
import { existsSync, globSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseObject } from "../schemas/json.ts";
import { slugOf } from "../src/claude/transcripts.ts";
import { StandInApi } from "../test/support/api/index.ts";
import { CLI, Home, ROOT } from "../test/support/home.ts";
import { isAnswered, turnsWith } from "../test/support/session.ts";
import { Terminal } from "../test/support/tmux.ts";
import { toolResultRow } from "../test/support/transcript.ts";
import { until } from "../test/support/until.ts";
import { interleave, reportRatio, reportValue, timed } from "./measure.ts";

const ROUNDS = 7;
/** Long enough for a session to have finished starting, as one that meets a limit has. */
const SETTLE_MS = 2500;
const IDLE_MS = 20_000;
const LEAST_WRAPPER = 'require("node:child_process").spawn("claude", { stdio: "inherit" })';

const api = await StandInApi.start();
const home = new Home(api);
home.configure({ accounts: [home.login("a"), home.login("b")], pool: { accounts: ["a", "b"] } });
const bare = (id: string) => ({ CLAUDE_CONFIG_DIR: join(home.dir, `.claude-${id}`) });
const transcriptOf = (id: string, session: string) => `.claude-${id}/projects/${slugOf(home.work)}/${session}.jsonl`;
const run = (...args: string[]) => [process.execPath, CLI, "run", ...args];
const served = () => until(() => turnsWith(api, "#go").find(({ status }) => status === 200), "a request", 120_000);

/** Runs a program in a terminal while `measure` does, which is told when the program started. */
async function during<T>(argv: string[], env: object, measure: (terminal: Terminal, at: () => number) => Promise<T>) {
  api.reset();
  rmSync(home.paths.stateDir, { recursive: true, force: true });
  await home.cli(["sessions"]);
  const stamp = join(home.dir, "stamp");
  const terminal = await Terminal.open(home, ["sh", "-c", 'sleep 0.2; : > "$0"; exec "$@"', stamp, ...argv], {
    env: { ...env },
  });
  return measure(terminal, () => statSync(stamp).mtimeMs).finally(() => terminal.close());
}

const toRequest = (argv: string[], env = {}) => during(argv, env, async (_, at) => (await served()).at - at());

/** Claude Code notes when it first became idle. */
const toPrompt = (argv: string[], env = {}) =>
  during(argv, env, async (_, at) => {
    const records = () =>
      globSync(join(home.dir, ".claude-a/sessions/*.json")).map((file) => parseObject(readFileSync(file, "utf8")));
    const ready = await until(
      () => records().find((record) => record?.status === "idle"),
      "the prompt box",
      60_000,
      200,
    );
    return Number(ready.statusUpdatedAt) - at();
  });

async function measureSwap(megabytes: number): Promise<void> {
  const session = randomUUID();
  await home.run("claude", ["-p", "--session-id", session, "#first"], { env: bare("a") });
  const row = () => toolResultRow({ session, cwd: home.work, at: Date.now() - 86_400_000 }, "some text\n".repeat(900));
  const filler = Array.from({ length: megabytes * 100 }, row).join("");
  const text = filler + readFileSync(join(home.dir, transcriptOf("a", session)), "utf8");
  const holdOn = (holder: string) => {
    for (const id of ["a", "b"]) rmSync(join(home.dir, transcriptOf(id, session)), { force: true });
    home.write(transcriptOf(holder, session), text);
  };
  const { swap, resume } = await interleave(megabytes > 50 ? 3 : ROUNDS, {
    resume() {
      holdOn("b");
      return toRequest(["claude", "--resume", session, "#go"], bare("b"));
    },
    swap() {
      holdOn("a");
      return during(run("--resume", session, "#go"), {}, async () => {
        let refusedAt = 0;
        api.onRequest = async ({ account, body }) => {
          if (account !== "a" || !body.tools?.length) return;
          await sleep(SETTLE_MS);
          api.account("a").exhaust();
          refusedAt = Date.now();
        };
        const { at, tags, account } = await served();
        if (`${account} ${tags}` !== "b #first,#go") throw new Error("The conversation did not move whole");
        return at - refusedAt;
      });
    },
  });
  const what = `refusal to the next account's request, ${megabytes ? `${megabytes} MB` : "short"} transcript`;
  reportRatio(what, swap, { name: "claude --resume", ms: resume }, 1.3);
}

async function measureCalls(pid: number): Promise<void> {
  const store = home.store();
  const [{ socket, conversation: session_id }] = store.sessions.recent(Date.now());
  store.database.close();
  const call = (kind: string, fields: object, answer: string) => () =>
    timed(async () => {
      const options = { input: JSON.stringify({ session_id, ...fields }), env: { MULTI_CLAWD_LAUNCH: "0" } };
      const { stdout } = await home.run(process.execPath, [join(ROOT, "dist", "hook.js"), socket, kind], options);
      if (!String(stdout).includes(answer)) throw new Error(`Session ${pid} did not answer`);
    });
  const { node, hook, line } = await interleave(41, {
    node: () => timed(() => home.run(process.execPath, ["-e", "0"], { input: "{}" })),
    hook: call("hook", { hook_event_name: "UserPromptSubmit", prompt: "hello" }, ""),
    line: call("status-line", {}, "wk"),
  });
  reportRatio("a hook", hook, { name: "node -e 0", ms: node }, 1.5);
  reportRatio("a status line", line, { name: "node -e 0", ms: node }, 1.5);
}

async function measureIdle(what: string, pid: number): Promise<void> {
  const ticks = () => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  const cpuMs = () => ticks().reduce((sum, count) => sum + Number(count) * 10, 0);
  await sleep(SETTLE_MS);
  const before = cpuMs();
  await sleep(IDLE_MS);
  const kilobytes = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
  reportValue(`${what}, memory`, Number(kilobytes) / 1024, "MB", 70);
  reportValue(`${what}, CPU`, ((cpuMs() - before) / IDLE_MS) * 100, "% of a core");
}

try {
  const launch = await interleave(ROUNDS + 4, {
    bare: () => toPrompt(["claude"], bare("a")),
    pooled: () => toPrompt(run()),
    least: () => toPrompt([process.execPath, "-e", LEAST_WRAPPER], bare("a")),
  });
  reportRatio("run, to the prompt box", launch.pooled, { name: "claude", ms: launch.bare }, 1.25);
  reportRatio("a Node script that only starts claude", launch.least, { name: "claude", ms: launch.bare });
  for (const size of [0, 50, ...(process.env.TRANSCRIPT_MB ? [Number(process.env.TRANSCRIPT_MB)] : [])])
    await measureSwap(size);
  for (const flags of [[], ["--attachable"]]) {
    await during(run(...flags, "#go"), {}, async (terminal) => {
      await isAnswered(terminal, "a answers #go");
      const pid = await terminal.pid();
      if (existsSync("/proc/self/stat")) await measureIdle(["an idle supervisor", ...flags].join(" "), pid);
      if (flags.length === 0) await measureCalls(pid);
    });
  }
} finally {
  await api.close();
  home.remove();
}
