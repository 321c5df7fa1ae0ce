import { once } from "node:events";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { plain } from "../../../schemas/text.ts";
import type { Admitted } from "../../claude/admit.ts";
import { describeStanding } from "../../pool/describe.ts";
import type { Ask } from "../ask.ts";
import { codeFor, relaySignals, stopChild } from "../child.ts";
import { allOut, waitForQuota } from "../countdown.ts";
import { prepareFolder } from "../prepare.ts";
import { RUNAWAY, type Run, runawayGuard } from "../run.ts";
import { RunFolder } from "../run-folder.ts";
import { ALTERNATE, RESET_MODES } from "../screen/keys.ts";
import { directScreen } from "../screen/screen.ts";
import { resumeCommand } from "../sessions.ts";
import { Leg, type Move, type Session } from "./leg.ts";
import { listen } from "./listen.ts";
import { Listing } from "./listing.ts";
import { forgetDraft, writeMod } from "./mod.ts";
import { type Departure, planLaunch } from "./open.ts";
import { writePlugin } from "./plugin.ts";
import { needOf, planSwitch, switchTarget } from "./steer.ts";
import { watchLeg } from "./watch.ts";

/** Runs one `claude` after another in the same terminal, until one exits by itself. */
class Supervisor {
  readonly #session: Session;
  readonly #plugins: string[];
  readonly #ending = relaySignals(() => this.#running?.leg.child);
  #running: { leg: Leg; launch: string; watch: ReturnType<typeof watchLeg> } | undefined;
  #departure: Departure | undefined;
  /** Ends the wait for quota with an account that the user has named. */
  #endWait: ((choice: Admitted) => void) | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.#plugins = [writePlugin(session.folder), writeMod(session.folder)];
  }

  async run(): Promise<number> {
    const { world, folder, screen } = this.#session;
    await listen(folder.socket, async (ask, socket) => {
      if (ask.kind !== "attach") return this.#answer(ask);
      return screen.attach ? void screen.attach(socket, ask) : {};
    });
    const maySwap = runawayGuard(world.now);
    let next = this.#session.first;
    let prepared: Promise<void> | undefined;
    for (;;) {
      const choice = next.kind === "serve" ? next : await this.#wait(next);
      if (choice) await (prepared ?? this.#prepare(choice));
      if (!choice || this.#ending.aborted) return this.#end(this.#ending.reason);
      const leg = await this.#start(choice);
      const ending = await Promise.race([leg.child.exited, once(leg, "move").then(([move]) => move as Move)]);
      const isMove = typeof ending !== "number";
      prepared = isMove && ending.to.kind === "serve" ? this.#prepare(ending.to) : undefined;
      const code = await this.#finish(leg, isMove);
      if (!isMove || this.#ending.aborted) return this.#end(code);
      if (ending.cause !== "user" && !maySwap()) throw new Fault(RUNAWAY, { next: this.#resumeCommand() });
      if (ending.cause !== "limit" && !ending.atRefusal) forgetDraft(folder);
      this.#announce(leg, ending);
      next = ending.to;
      this.#departure = { from: leg.account, carry: ending.carry, cause: ending.cause };
    }
  }

  #tell = (message: string) => this.#session.screen.write(`multi-clawd: ${plain(message)}\n`);

  #prepare = ({ launch }: Admitted) => prepareFolder(this.#session, launch.account, this.#tell);

  #resumeCommand(): string | undefined {
    const { conversation, picker } = this.#session;
    return conversation.id && resumeCommand({ conversation: conversation.id, project: picker.project?.name ?? null });
  }

  /** The command that `claude` offers as it exits would look in the native login's folder alone. */
  #end(code: number): number {
    if (this.#session.listing.isResumable) this.#tell(`Resume on any account with: ${this.#resumeCommand()}`);
    return code;
  }

  #announce({ account, model }: Leg, { to, cause }: Move): void {
    const { picker, world } = this.#session;
    const why = `${account.id} ${describeStanding(picker.standing(account, model), world.now())}. `;
    if (to.kind === "serve") this.#tell(`${cause === "user" ? "" : why}Moving to ${to.account}.`);
    if (cause === "limit" && !picker.settings.resume)
      this.#tell(`The conversation stays behind: ${this.#resumeCommand()}`);
  }

  async #wait(out: Extract<Move["to"], { kind: "exhausted" }>): Promise<Admitted | undefined> {
    const { picker, world, screen } = this.#session;
    if (!picker.settings.wait || picker.settings.mode !== "auto") throw allOut(out, world.now(), this.#resumeCommand());
    const switched = new AbortController();
    this.#endWait = (choice) => switched.abort(choice);
    const choice = await waitForQuota(out, {
      now: world.now,
      signal: AbortSignal.any([this.#ending, switched.signal]),
      tell: this.#tell,
      tick: (line) => screen.write(`\r\x1b[K${line.slice(0, (process.stdout.columns || 80) - 1)}`),
      choose: () => {
        picker.reload();
        return picker.best(needOf(this.#session, this.#departure?.from));
      },
    });
    this.#endWait = undefined;
    return choice ?? switched.signal.reason;
  }

  async #start(choice: Admitted): Promise<Leg> {
    const session = this.#session;
    const { conversation, picker, screen, visited } = session;
    const { command, statusLine, isWorking, resumes } = await planLaunch(
      session,
      choice,
      this.#plugins,
      this.#departure,
    );
    const leg = new Leg(session, choice, screen.start(command), { kind: isWorking ? "occupied" : "quiet" });
    this.#running = { leg, launch: String(visited.length), watch: watchLeg(leg, statusLine) };
    visited.push(leg.account.folder);
    const from = this.#departure?.from.id ?? leg.account.id;
    if (from !== leg.account.id) leg.notice = `moved from ${from}`;
    if (leg.stepped) leg.notice = `${choice.model} in place of ${conversation.model}`;
    if (choice.basis === "paid") leg.notice = choice.because;
    if (resumes) {
      picker.sit(resumes, leg.account, conversation.model, choice);
      leg.adopt(resumes);
    } else conversation.id = undefined;
    return leg;
  }

  async #finish(leg: Leg, isMove: boolean): Promise<number> {
    if (isMove) this.#session.conversation.remoteControl = (await leg.presence())?.remoteControl;
    const code = await (isMove ? stopChild(leg.child) : leg.child.exited);
    const wasCutOff = code === codeFor("SIGKILL") || (isMove && process.platform === "win32");
    if (wasCutOff) this.#session.screen.write(ALTERNATE.off + RESET_MODES);
    this.#running?.watch.stop();
    this.#running = undefined;
    await leg.close();
    return code;
  }

  async #answer(ask: Exclude<Ask, { kind: "attach" }>): Promise<object> {
    if (ask.kind !== "switch") return this.#running?.launch === ask.launch ? this.#running.watch.answer(ask) : {};
    try {
      this.#session.picker.reload();
      const { message, act } = await this.#planSwitch(ask.account, ask.now === true);
      if (!ask.dryRun) act();
      return { ok: true, message };
    } catch (error) {
      return { ok: false, message: messageOf(error), call: error instanceof Fault && error.call };
    }
  }

  async #planSwitch(name: string | undefined, now: boolean) {
    if (this.#running && !this.#running.leg.isOver) return planSwitch(this.#running.leg, name, now);
    if (!this.#endWait) throw new Fault("The session is changing accounts; try again in a moment");
    const to = await switchTarget(this.#session, needOf(this.#session, this.#departure?.from), name);
    return { message: `Switching to ${to.account}.`, act: () => this.#endWait?.(to) };
  }
}

/** An interactive session. Returns the exit code of its last `claude`. */
export async function supervise(run: Run): Promise<number> {
  const folder = new RunFolder(run.world.paths.stateDir);
  const screen = run.picker.settings.attachable
    ? await (await import("../screen/mirror.ts")).Mirror.open()
    : directScreen();
  const listing = new Listing(run, folder);
  const conversation = { model: run.model, modelKnown: false, titles: {} };
  try {
    return await new Supervisor({
      ...run,
      folder,
      screen,
      listing,
      conversation,
      visited: [],
    }).run();
  } finally {
    listing.end();
    screen.close();
  }
}
