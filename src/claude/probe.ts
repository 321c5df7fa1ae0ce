import { parseObject } from "../../schemas/json.ts";
import type { Store } from "../pool/store/index.ts";
import { type Launch, launchEnv } from "./launch.ts";
import { type Failure, Observer } from "./observe.ts";
import type { Run } from "./run.ts";

/** An alias, so that a retired model cannot break a probe. */
export const CHEAPEST_MODEL = "haiku";

/** The settings that a probe loads, for `prepareLaunch`. */
export const PROBE_SETTINGS = { user: true };

/** A run with no tools, hooks or transcript. */
export const BARE_ARGS = [
  ...["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--max-turns", "1"],
  ...["--safe-mode", "--setting-sources", "user", "--strict-mcp-config", "--tools", "", "--system-prompt", "Be brief."],
];

export interface Prober {
  run: Run;
  claude: string;
  env: NodeJS.ProcessEnv;
  store: Store;
  now: () => number;
}

/** One tiny live turn on an account. Records what it shows, and returns why it failed, if it did. */
export async function probe(
  launch: Launch,
  model: string,
  { run, claude, env, store, now }: Prober,
): Promise<Failure | undefined> {
  const observer = new Observer(model, now());
  const { code, stdout } = await run([claude, ...BARE_ARGS, `--model=${model}`], {
    env: { ...launchEnv(env, launch), CLAUDE_CODE_MAX_RETRIES: "1", MAX_THINKING_TOKENS: "0" },
    cwd: launch.account.folder,
    input: "Reply with: ok",
    timeoutMs: 60_000,
  });
  const facts = stdout.split("\n").flatMap((line) => observer.read(parseObject(line) ?? {}, now()));
  store.facts.record(launch.account.id, facts);
  if (facts.some(({ kind }) => kind === "success")) return undefined;
  return (
    observer.failure ?? {
      kind: "other",
      text: `claude ${code === null ? "did not finish" : `exited with ${code}`} without an answer`,
    }
  );
}
