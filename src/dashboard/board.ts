// The dashboard works only when a page asks, so one that nobody is looking at costs nothing.
import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { monitorSettings } from "../../schemas/config/monitor.ts";
import type { Snapshot } from "../../schemas/dashboard.ts";
import { messageOf } from "../../schemas/fault.ts";
import type { JsonObject } from "../../schemas/json.ts";
import { startSignIn } from "../accounts/sign-in.ts";
import { findClaude } from "../claude/executable.ts";
import type { Loaded } from "../config/load.ts";
import type { Paths } from "../config/paths.ts";
import { keysJob } from "../integrations/keys/job.ts";
import { holderOf, MONITOR_DUTY } from "../monitor/duty.ts";
import { pollJob } from "../monitor/jobs.ts";
import { ticker } from "../monitor/loop.ts";
import type { Monitor } from "../monitor/monitor.ts";
import { FIVE_HOUR, WEEKLY } from "../pool/evidence.ts";
import { act, type Desk } from "./actions.ts";
import { readHistory } from "./history.ts";
import { SignIns, type StartSignIn } from "./sign-ins.ts";
import { readSnapshot } from "./snapshot.ts";

/** Login files, included config and the passing of a reset change nothing that is cheap to watch. */
const REREAD_MS = 10_000;

export interface Outside extends Omit<Monitor, "config"> {
  paths: Paths;
  load: () => Loaded;
  warn: (message: string) => void;
  signal: AbortSignal;
}

export function createBoard(outside: Outside) {
  const { store, paths, env, now, load, warn, signal } = outside;
  let loaded = load();
  let cache: { stamp: string; snapshot: ReturnType<typeof readSnapshot> } | undefined;

  const start: StartSignIn = (account, options) =>
    startSignIn(account, { ...options, claude: findClaude(loaded.config, env), env, store, now, browser: "private" });
  const signIns = new SignIns(start, now);
  const run: Desk["run"] = (argv, options) => outside.run(argv, { ...options, signal });
  const desk = (): Desk => ({ ...outside, run, config: loaded.config, signIns });
  // With no gateway or daemon to do it, the open page keeps its own figures fresh.
  const tick = ticker([pollJob(desk, { info() {}, warn }), keysJob(paths, outside)], {
    now,
    warn,
    signal,
    onDuty: () => !holderOf(store, MONITOR_DUTY, now()),
  });

  /** A config that stops being readable leaves the last good one in force, and says so. */
  async function read() {
    const faults: string[] = [];
    try {
      loaded = load();
    } catch (error) {
      faults.push(messageOf(error));
    }
    const snapshot = await readSnapshot(store, loaded, paths, now());
    return { ...snapshot, problems: [...faults, ...snapshot.problems] };
  }

  return {
    async state(): Promise<{ version: string; snapshot: Snapshot }> {
      if (monitorSettings(loaded.config).poll) void tick();
      const editedAt = statSync(paths.configFile, { throwIfNoEntry: false })?.mtimeMs;
      const stamp = `${store.database.revision()} ${editedAt} ${Math.floor(now() / REREAD_MS)}`;
      if (cache?.stamp !== stamp) cache = { stamp, snapshot: read() };
      const snapshot = { ...(await cache.snapshot), signIns: signIns.views };
      return { version: hash("sha1", JSON.stringify([snapshot.at, snapshot.signIns])), snapshot };
    },

    history: (window: unknown) => readHistory(store, loaded.config, window === WEEKLY ? WEEKLY : FIVE_HOUR, now()),

    async act(request: JsonObject): Promise<string | undefined> {
      return act(desk(), request).finally(() => {
        cache = undefined;
      });
    },

    close: () => signIns.cancel(),
  };
}

export type Board = ReturnType<typeof createBoard>;
