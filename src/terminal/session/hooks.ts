import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../schemas/fault.ts";
import { asList, asText, type JsonObject } from "../../../schemas/json.ts";
import { plain } from "../../../schemas/text.ts";
import { noteIdentity } from "../../claude/identity.ts";
import type { HookAnswer } from "../ask.ts";
import { retryDelay } from "../run.ts";
import type { Leg, Phase } from "./leg.ts";
import { ringBell } from "./plugin.ts";
import { runPoolCommand, slashCommandIn } from "./slash.ts";
import { dueMove, moveIfAtRest, planSwitch } from "./steer.ts";

/** Time for the status line to bring the turn's reading, and for `claude` to say that it is idle. */
const SETTLE_MS = 1000;
/** How long a held prompt may take to reach the transcript. */
const KEEP_MS = 60_000;
const RETRY_MESSAGE = "The last request failed with a passing API error. Continue from where you left off.";

const printing = (output: object): HookAnswer => ({ print: JSON.stringify(output) });

/** Shows text in place of the prompt, which never reaches the model. */
const instead = (reason: string) =>
  printing({
    decision: "block",
    reason,
    hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true },
  });

/** Answers the hooks of one `claude`. */
export class Hooks {
  readonly #leg: Leg;
  /** The failure that is due another try. A prompt or an answer since then makes it void. */
  #due: Phase | undefined;
  #retries = 0;

  constructor(leg: Leg) {
    this.#leg = leg;
  }

  async answer(input: JsonObject): Promise<HookAnswer> {
    if (input.hook_event_name === "UserPromptSubmit") return this.#onPrompt(input);
    if (input.hook_event_name === "FileChanged") return this.#onBell();
    if (input.hook_event_name === "Stop") {
      const isBusy = asList(input.background_tasks).length + asList(input.session_crons).length > 0;
      this.#leg.phase = { kind: isBusy ? "occupied" : "quiet" };
      this.#retries = 0;
      setTimeout(() => moveIfAtRest(this.#leg).catch(() => {}), SETTLE_MS).unref();
    }
    return {};
  }

  async #onPrompt(input: JsonObject): Promise<HookAnswer> {
    const leg = this.#leg;
    const { picker, conversation, screen, listing, world } = leg.session;
    const prompt = asText(input.prompt) ?? "";
    conversation.opening ??= prompt;
    picker.reload();
    const command = slashCommandIn(prompt);
    // A prompt can also come from a task or a timer, and then the box may hold a draft. The transcript will tell.
    leg.box = command ? "empty" : "unknown";
    leg.promptId = asText(input.prompt_id);
    screen.markEmpty();
    if (command) return instead(await this.#run(command).catch((error) => plain(messageOf(error))));

    const isRetry = prompt.includes(RETRY_MESSAGE);
    if (!isRetry) this.#retries = 0;
    await noteIdentity(world.store, leg.account, world.now()).catch(() => {});
    // A prompt from the queue, or one that joins it, may have others and a draft behind it.
    await leg.catchUp();
    const isBetweenTurns = leg.phase.kind === "quiet" || (leg.phase.kind === "failed" && leg.wanted && !isRetry);
    const mayMove = isBetweenTurns && !leg.hasQueue;
    leg.phase = { kind: "occupied" };
    leg.notice = undefined;
    const move = mayMove ? await dueMove(leg) : undefined;
    if (!move) {
      if (conversation.id) picker.sit(conversation.id, leg.account, leg.model);
      listing.update(conversation, leg.account, { turn: true });
      return {};
    }
    // Stopped this way, the prompt is written to the transcript whole, images and all, and no request is made.
    // Its id is no sign of that: a prompt that comes just as a turn ends is given another.
    leg
      .shows(({ blocked }) => blocked === true, KEEP_MS)
      .then((isKept) => isKept && leg.move({ ...move, carry: "prompt" }));
    const where = move.to.kind === "serve" ? `on ${move.to.account}` : "when quota returns";
    return printing({ continue: false, stopReason: `multi-clawd takes this prompt up ${where}.` });
  }

  async #run({ name, words }: { name: string; words: string[] }): Promise<string> {
    const leg = this.#leg;
    if (name === "pool") return runPoolCommand(words, leg.session.world, process.stdout.columns || 80);
    const { message, act } = await planSwitch(leg, words[0], true);
    // Ending `claude` before it has taken the answer would leave the command in the conversation as a prompt.
    leg.shows(({ blocked }) => blocked === true).then(act);
    return message;
  }

  /** After a fault that may pass, tries the turn again in the same `claude`. */
  async retry(): Promise<void> {
    const leg = this.#leg;
    const { phase, session } = leg;
    const delay = phase.kind === "failed" ? retryDelay(session.picker, phase.error, this.#retries++) : undefined;
    if (delay === undefined) return;
    leg.notice = `retry ${this.#retries} of ${session.picker.settings.retries} in ${Math.ceil(delay / 1000)}s`;
    await sleep(delay, undefined, { ref: false });
    this.#due = phase;
    if (leg.phase === phase && !leg.isOver) ringBell(session.folder);
  }

  #onBell(): HookAnswer {
    const isDue = this.#due === this.#leg.phase;
    this.#due = undefined;
    return isDue ? { wake: RETRY_MESSAGE } : {};
  }
}
