import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "../../../schemas/fault.ts";
import { plain } from "../../../schemas/text.ts";
import type { Admitted } from "../../claude/admit.ts";
import { flagValue, hasFlag } from "../../claude/arguments.ts";
import { type Failure, movesOn } from "../../claude/observe.ts";
import type { Exhausted } from "../../pool/choose.ts";
import { describeStanding } from "../../pool/describe.ts";
import { type Child, relaySignals, startChild, stopChild } from "../child.ts";
import { allOut, waitForQuota } from "../countdown.ts";
import { RUNAWAY, type Run, retryDelay, runawayGuard } from "../run.ts";
import { type Progress, relay } from "./attempt.ts";
import { MessageFeed, promptFeed } from "./feed.ts";
import { launchPlanner } from "./open.ts";
import { rendererFor } from "./output.ts";

type Next = { to: Admitted | Exhausted; delay?: number };

const tell = (message: string) => void process.stderr.write(`multi-clawd: ${plain(message)}\n`);

/** `claude -p`, carried from account to account. Standard output gets only what one `claude` would have printed. */
export class PrintRun {
  readonly #run: Run;
  readonly #progress: Progress = { hasRunTools: false };
  readonly #ending = relaySignals(() => this.#child);
  readonly #maySwap: () => boolean;
  /** Another program is holding a conversation, and would take a wait for a hang. */
  readonly #isLive: boolean;
  #child: Child | undefined;
  #retries = 0;

  constructor(run: Run) {
    this.#run = run;
    this.#maySwap = runawayGuard(run.world.now);
    this.#isLive = flagValue(run.args, "--input-format") === "stream-json";
  }

  async finish(): Promise<number> {
    const run = this.#run;
    const feed = this.#isLive ? new MessageFeed(process.stdin, run.world.now) : promptFeed(process.stdin);
    const [render, plan] = [rendererFor(run.args), launchPlanner(run, tell)];
    let next: Next = { to: run.first };
    let last: Admitted | undefined;
    try {
      for (;;) {
        const choice = await this.#await(next, last);
        if (!choice || this.#ending.aborted) return this.#ending.reason;
        const { command, transcript } = await plan(choice, last, this.#progress);
        const child = startChild(command, ["pipe", "pipe", "inherit"]);
        this.#child = child;
        const [stdin, stdout] = [child.process.stdin as Writable, child.process.stdout as Readable];
        const recover = (failure: Failure, error: unknown) => this.#recover(choice, failure, error);
        const relayed = relay(stdout, choice, { run, feed, render, progress: this.#progress, recover });
        await feed.connect(
          stdin.on("error", () => {}),
          transcript,
        );
        const after = await relayed;
        if (!after) return await this.#exitCode(child);
        stdout.resume();
        await stopChild(child);
        [next, last, this.#child] = [after, choice, undefined];
      }
    } finally {
      process.stdout.write(render.end());
      process.stdin.destroy();
    }
  }

  /** A `claude` that finds no turn to carry on says nothing and exits with 0, which must not pass for an answer. */
  async #exitCode(child: Child): Promise<number> {
    const code = await child.exited;
    if (code !== 0 || !this.#progress.isOwed) return code;
    throw new Fault("claude did not carry the refused turn on", {
      next: `multi-clawd run --resume ${this.#progress.id}`,
    });
  }

  get #mayWait(): boolean {
    const { wait, mode } = this.#run.picker.settings;
    return wait && mode === "auto" && !this.#isLive;
  }

  #best(last: Admitted | undefined) {
    const { picker, model } = this.#run;
    const { id: conversation, model: running = model } = this.#progress;
    picker.reload();
    return picker.best({ model: running, conversation, current: last?.launch.account });
  }

  async #await({ to, delay }: Next, last: Admitted | undefined): Promise<Admitted | undefined> {
    const { now } = this.#run.world;
    if (delay) await sleep(delay, undefined, { signal: this.#ending }).catch(() => {});
    if (to.kind === "serve") return to;
    if (!this.#mayWait) throw allOut(to, now());
    return waitForQuota(to, { now, tell, signal: this.#ending, choose: () => this.#best(last) });
  }

  async #recover(choice: Admitted, failure: Failure, error: unknown): Promise<Next | undefined> {
    const { picker, world } = this.#run;
    const { mode, limitMoves, resume } = picker.settings;
    if (this.#ending.aborted || mode !== "auto" || !resume) return undefined;
    if (hasFlag(this.#run.args, "--no-session-persistence") && (this.#progress.hasRunTools || this.#isLive)) {
      if (movesOn(failure)) tell("With --no-session-persistence, work that has begun cannot move to another account.");
      return undefined;
    }
    if (!movesOn(failure)) {
      const delay = failure.kind === "other" && !this.#isLive ? retryDelay(picker, error, this.#retries++) : undefined;
      if (delay !== undefined) tell(`${failure.text}. Trying again in ${Math.ceil(delay / 1000)}s.`);
      return delay === undefined ? undefined : { to: choice, delay };
    }
    if (!limitMoves) return undefined;
    const to = await this.#best(choice);
    const { account } = choice.launch;
    const standing = picker.standing(account, this.#progress.model ?? choice.model);
    if (to.kind === "exhausted" && !(to.returns && this.#mayWait)) return void tell(allOut(to, world.now()).message);
    if (!this.#maySwap()) return void tell(`${RUNAWAY}.`);
    if (to.kind === "serve") tell(`${account.id} ${describeStanding(standing, world.now())}. Moving to ${to.account}.`);
    return { to };
  }
}
