import { EventEmitter, on } from "node:events";
import { join } from "node:path";
import type { Account } from "../../../schemas/config/checked.ts";
import { asText, dig, type JsonObject } from "../../../schemas/json.ts";
import type { Admitted } from "../../claude/admit.ts";
import type { Launch } from "../../claude/launch.ts";
import { type Failure, failureOf } from "../../claude/observe.ts";
import { readPresence } from "../../claude/presence.ts";
import { timeOf } from "../../claude/rows.ts";
import { findTranscript, isSessionId, slugOf } from "../../claude/transcripts.ts";
import type { Exhausted } from "../../pool/choose.ts";
import { binds, modelKey, modelOf } from "../../pool/model.ts";
import type { Status } from "../../pool/standing.ts";
import type { Child } from "../child.ts";
import type { Run } from "../run.ts";
import type { RunFolder } from "../run-folder.ts";
import type { Screen } from "../screen/screen.ts";
import { type Conversation, noteNews } from "./conversation.ts";
import { Follower, type News } from "./follow.ts";
import type { Listing } from "./listing.ts";

/** What lasts for a whole interactive run. */
export interface Session extends Run {
  folder: RunFolder;
  screen: Screen;
  listing: Listing;
  conversation: Conversation;
  /** The folders of the accounts that it has been on. */
  visited: string[];
}

export interface Move {
  to: Admitted | Exhausted;
  /** What the next `claude` must take up: a refused turn, or a prompt that was held back. */
  carry: "work" | "prompt" | "nothing";
  cause: "limit" | "threshold" | "user";
  /** A switch that was waiting, and that a refusal set off. As at a limit, the prompt box goes along. */
  atRefusal?: boolean;
}

/**
 * `quiet`: between turns, with nothing in the background. `occupied`: anything else, or unknown, as after an interrupt,
 * which no hook reports. `failed`: the last turn ended in an API error.
 */
export type Phase = { kind: "quiet" | "occupied" } | { kind: "failed"; failure: Failure; error: unknown };

/** One `claude` process on one account, and what is known of it. */
export class Leg extends EventEmitter<{ news: [News]; failure: [Failure]; move: [Move] }> {
  readonly session: Session;
  readonly launch: Launch;
  readonly account: Account;
  readonly child: Child;
  /** Where the account stood when the user named it. */
  readonly named: Status["kind"] | undefined;
  /** It runs a lesser model than the conversation wants. */
  stepped: boolean;
  model: string;
  phase: Phase;
  /** Whether the prompt box was empty at the screen's last mark. */
  box: "empty" | "unknown" = "unknown";
  promptId: string | undefined;
  /** A switch that waits for the turn to end. */
  wanted: Account | undefined;
  notice: string | undefined;
  hasServed = false;
  /** Set once it is being replaced, or has exited. */
  isOver = false;
  #queue = { waiting: 0, leftAt: 0 };
  readonly #startedAt: number;
  #askedAt: number;
  #follower: Follower | undefined;

  constructor(session: Session, choice: Admitted, child: Child, phase: Phase) {
    super();
    this.session = session;
    this.launch = choice.launch;
    this.account = choice.launch.account;
    this.child = child;
    this.phase = phase;
    this.model = choice.model;
    this.stepped = choice.model !== session.conversation.model;
    this.named = choice.basis === "named" ? choice.standings[0]?.status.kind : undefined;
    this.#startedAt = this.#askedAt = session.world.now();
  }

  presence() {
    return readPresence(this.account.folder, this.child.pid);
  }

  /** Follows a conversation from now on: the first one, or another after `/clear` or `/resume`. */
  adopt(id: string, path?: string): void {
    const { conversation, world, picker, listing } = this.session;
    if (!isSessionId(id) || this.isOver) return;
    const { folder } = this.account;
    const known = id === conversation.id ? this.#follower?.file : undefined;
    const likely = join(folder, "projects", slugOf(world.cwd), `${id}.jsonl`);
    const stated = path?.endsWith(`${id}.jsonl`) ? path : undefined;
    const file = stated ?? known ?? findTranscript([folder], id, world.cwd)?.file ?? likely;
    if (file === known) return;
    if (id !== conversation.id) conversation.titles = {};
    if (this.phase.kind === "failed") this.phase = { kind: "occupied" };
    Object.assign(conversation, { id, file });
    // A conversation that is taken up again must not have its old errors read as new.
    const since = this.#follower ? world.now() - 1000 : this.#startedAt;
    this.#follower?.close();
    this.#follower = new Follower(file, since, (news) => file === conversation.file && this.#hear(news));
    picker.sit(id, this.account, this.model);
    listing.update(conversation, this.account);
  }

  /** Takes what every hook and status line says. False when it speaks of another session that shares our plugin. */
  async observe(input: JsonObject): Promise<boolean> {
    const { conversation } = this.session;
    const id = asText(input.session_id);
    if (!id || input.agent_id) return false;
    if (conversation.id && id !== conversation.id && ((await this.presence())?.sessionId ?? id) !== id) return false;
    const model = asText(input.model) ?? asText(dig(input, "model", "id"));
    if (model) this.#runs(model, typeof input.model === "object");
    conversation.effort = asText(dig(input, "effort", "level")) ?? conversation.effort;
    conversation.permissionMode = asText(input.permission_mode) ?? conversation.permissionMode;
    this.adopt(id, asText(input.transcript_path));
    return true;
  }

  /** Resolves once all that the transcript holds now has been heard. */
  async catchUp(): Promise<void> {
    await this.#follower?.read();
  }

  /** Whether the transcript comes to show something soon. A row lands about a tenth of a second after its hook. */
  async shows(test: (news: News) => boolean, timeoutMs = 10_000): Promise<boolean> {
    const poll = setInterval(() => this.catchUp(), 250);
    try {
      for await (const [news] of on(this, "news", { signal: AbortSignal.timeout(timeoutMs) })) {
        if (test(news)) return true;
        if (this.isOver) break;
      }
    } catch {
      // It timed out.
    } finally {
      clearInterval(poll);
    }
    return false;
  }

  /** Prompts typed during a turn are held in memory alone until theirs begins. */
  get hasQueue(): boolean {
    return this.#queue.waiting > 0 || this.#queue.leftAt > 0;
  }

  fail(failure: Failure, error?: unknown): void {
    this.phase = { kind: "failed", failure, error };
    this.emit("failure", failure);
  }

  move(move: Move): void {
    if (this.isOver) return;
    this.isOver = true;
    this.emit("move", move);
  }

  /** After the process has gone. Its last rows hold the permission mode that it ended in. */
  async close(): Promise<void> {
    this.isOver = true;
    await this.catchUp();
    this.#follower?.close();
  }

  /** Only the status line is sure to keep a suffix such as `[1m]`. */
  #runs(model: string, isExact: boolean): void {
    const { conversation } = this.session;
    this.stepped &&= binds(modelKey(this.model), modelOf(model));
    if (isExact || modelKey(model) !== modelKey(this.model)) this.model = model;
    if (!this.stepped) Object.assign(conversation, { model: this.model, modelKnown: true });
  }

  #hear(news: News): void {
    const { conversation, world, listing } = this.session;
    noteNews(conversation, news);
    // The queue's rows are written ahead of others, so only the times tell whether a prompt that left it has its answer.
    const leftAt = news.dequeuedAt ?? this.#queue.leftAt;
    const isAnswered = timeOf(news.answer) > leftAt || leftAt > world.now();
    this.#queue = { waiting: Math.max(0, this.#queue.waiting + news.queued), leftAt: isAnswered ? 0 : leftAt };
    if (news.typed && news.typed === this.promptId) this.box = "empty";
    if (news.served) {
      if (!conversation.modelKnown) this.#runs(news.served.model, false);
      this.hasServed = true;
      const at = news.served.at ?? this.#askedAt;
      world.store.facts.record(this.account.id, [{ kind: "success", at, model: modelKey(news.served.model) }]);
    }
    this.#askedAt = news.askedAt ?? this.#askedAt;
    const failure = news.answer && failureOf(news.answer, this.model, world.now());
    if (failure) {
      if (failure.kind !== "other") world.store.facts.record(this.account.id, [failure.fact]);
      this.fail(failure, news.answer?.error);
    } else if (news.answer && this.phase.kind === "failed") this.phase = { kind: "occupied" };
    this.emit("news", news);
    listing.update(conversation, this.account);
  }
}
