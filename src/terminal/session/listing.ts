import { existsSync } from "node:fs";
import type { Account } from "../../../schemas/config/checked.ts";
import type { SessionRow } from "../../pool/store/sessions.ts";
import type { Run } from "../run.ts";
import type { RunFolder } from "../run-folder.ts";
import { type Conversation, titleOf } from "./conversation.ts";

/** Keeps a run's entry in `multi-clawd sessions` true. */
export class Listing {
  readonly #run: Run;
  readonly #folder: RunFolder;
  #open: { row: SessionRow; file: string } | undefined;

  constructor(run: Run, folder: RunFolder) {
    this.#run = run;
    this.#folder = folder;
  }

  /** Writes only if something has changed, or a turn has begun. */
  update(conversation: Conversation, account: Account, { turn = false } = {}): void {
    const { id, file } = conversation;
    if (!id || !file) return;
    if (this.#open?.row.conversation !== id) this.end();
    const { world, picker } = this.#run;
    const before = this.#open?.row;
    const earlier = before ?? world.store.sessions.recent(world.now()).find((row) => row.conversation === id);
    const title = titleOf(conversation) ?? earlier?.title ?? null;
    if (before?.account === account.id && before.title === title && !turn) return;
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
    this.#open = { row, file };
    world.store.sessions.set(row);
  }

  /** A conversation in which nothing was said leaves no entry, as there is nothing to resume. */
  end(): void {
    if (!this.#open) return;
    const { store, now } = this.#run.world;
    const { row, file } = this.#open;
    if (existsSync(file)) store.sessions.set({ ...row, endedAt: now() });
    else store.sessions.remove(row);
    this.#open = undefined;
  }
}
