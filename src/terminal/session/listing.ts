import type { Account } from "../../../schemas/config/checked.ts";
import { findTranscript } from "../../claude/transcripts.ts";
import type { SessionRow } from "../../pool/store/sessions.ts";
import type { Run } from "../run.ts";
import type { RunFolder } from "../run-folder.ts";
import { type Conversation, titleOf } from "./conversation.ts";

/** Keeps a run's entry in `multi-clawd sessions` true. */
export class Listing {
  readonly #run: Run;
  readonly #folder: RunFolder;
  #open: { row: SessionRow; holder: string } | undefined;

  constructor(run: Run, folder: RunFolder) {
    this.#run = run;
    this.#folder = folder;
  }

  /** Writes only if something has changed, or a turn has begun. */
  update(conversation: Conversation, account: Account, { turn = false } = {}): void {
    const { id } = conversation;
    if (!id) return;
    if (this.#open?.row.conversation !== id) this.end();
    const { world, picker } = this.#run;
    const before = this.#open?.row;
    const earlier = before ?? world.store.sessions.recent(world.now()).find((row) => row.conversation === id);
    const title = titleOf(conversation) ?? earlier?.title ?? null;
    if (before?.account === account.id && before.title === title && before.folder === world.cwd && !turn) return;
    const row: SessionRow = {
      id: this.#folder.id,
      conversation: id,
      title,
      folder: world.cwd,
      account: account.id,
      project: picker.project?.name ?? null,
      pid: process.pid,
      socket: this.#folder.socket,
      attachable: before?.attachable ?? picker.settings.attachable,
      startedAt: before?.startedAt ?? world.now(),
      lastAt: world.now(),
      endedAt: null,
    };
    this.#open = { row, holder: account.folder };
    world.store.sessions.set(row);
  }

  /** Its transcript is looked for anew, since Claude Code moves it when it removes a worktree. */
  get isResumable(): boolean {
    const open = this.#open;
    return Boolean(open && findTranscript([open.holder], open.row.conversation, open.row.folder));
  }

  /** A conversation in which nothing was said leaves no entry, as there is nothing to resume. */
  end(): void {
    if (!this.#open) return;
    const { store, now } = this.#run.world;
    const { row } = this.#open;
    if (this.isResumable) store.sessions.set({ ...row, endedAt: now() });
    else store.sessions.remove(row);
    this.#open = undefined;
  }
}
