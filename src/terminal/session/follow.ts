import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { ifMissing } from "../../../schemas/fault.ts";
import { asText, dig, type JsonObject } from "../../../schemas/json.ts";
import { isSubagent } from "../../claude/observe.ts";
import { rowsFromEnd, timeOf } from "../../claude/rows.ts";

/** What a transcript has gained. Each field is the latest of its kind. */
export interface News {
  /** An answer, or an API error. */
  answer?: JsonObject;
  /** The model that answered without an error, and a time no later than its request. */
  served?: { model: string; at?: number };
  /** When a prompt or a tool's result was written, which is no later than the request that follows. */
  askedAt?: number;
  /** The id of a prompt that came from the keyboard. */
  typed?: string;
  /** A hook stopped a prompt, or answered in its place. */
  blocked?: boolean;
  /** How many prompts have joined the queue, less those that have left it, and when the last one left. */
  queued: number;
  dequeuedAt?: number;
  permissionMode?: string;
  customTitle?: string;
  aiTitle?: string;
}

function note(news: News, row: JsonObject, at: number): void {
  news.permissionMode ??= asText(row.permissionMode);
  news.customTitle ??= asText(row.customTitle);
  news.aiTitle ??= asText(row.aiTitle);
  if (row.type === "system" && row.preventContinuation) news.blocked = true;
  if (row.type === "queue-operation") news.queued += row.operation === "enqueue" ? 1 : -1;
  if (row.operation === "dequeue") news.dequeuedAt ??= at;
  if (row.type === "user") {
    news.askedAt ??= at || undefined;
    if (row.promptSource === "typed") news.typed ??= asText(row.promptId);
    if (news.served) news.served.at ??= at || undefined;
  }
  const model = asText(dig(row, "message", "model"));
  if (row.type !== "assistant" || (model === "<synthetic>" && !row.error)) return;
  news.answer ??= row;
  if (model && !row.error) news.served ??= { model };
}

/** Claude Code may take its last rows back, so reading stops at any of the latest few. */
const LANDMARKS = 32;

/** What tells a row from every other. Rows without one, such as titles, are written again and again. */
const landmarkOf = (row: JsonObject) =>
  asText(row.uuid) ?? (row.type === "queue-operation" ? `${asText(row.operation)} ${timeOf(row)}` : undefined);

/**
 * Follows the rows that a transcript gains after a time. The cost does not depend on how long it already is. Only the
 * first reading goes by the time, so a clock that is set back hides nothing.
 */
export class Follower {
  readonly file: string;
  #since: number;
  readonly #onNews: (news: News) => void;
  #watcher: FSWatcher | undefined;
  #landmarks: string[] = [];
  #reading: Promise<void> = Promise.resolve();
  #queued = false;

  constructor(file: string, since: number, onNews: (news: News) => void) {
    this.file = file;
    this.#since = since;
    this.#onNews = onNews;
    try {
      // The file appears only with the first prompt, so its directory is watched.
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      this.#watcher = watch(dirname(file), { persistent: false }, (_, name) => {
        if (!name || name === basename(file)) this.read();
      }).on("error", () => {});
    } catch {
      // Out of watches. Hooks and the status line call `read` too, only a little later.
    }
    this.read();
  }

  /** Resolves once all that is in the file now has been reported. */
  read(): Promise<void> {
    if (this.#queued) return this.#reading;
    this.#queued = true;
    this.#reading = this.#reading.then(() => this.#readNew()).catch(() => {});
    return this.#reading;
  }

  close(): void {
    this.#watcher?.close();
  }

  async #readNew(): Promise<void> {
    this.#queued = false;
    const news: News = { queued: 0 };
    const passed: string[] = [];
    const walk = async () => {
      let old = 0;
      for await (const row of rowsFromEnd(this.file)) {
        const [at, landmark] = [timeOf(row), landmarkOf(row)];
        if (landmark && this.#landmarks.includes(landmark)) return;
        if (landmark) passed.push(landmark);
        if (landmark && (old > 0 || at < this.#since)) old += 1;
        if (old === LANDMARKS) return;
        if (old === 0 && !isSubagent(row)) note(news, row, at);
      }
    };
    await walk().catch(ifMissing(undefined));
    this.#landmarks = [...passed, ...this.#landmarks].slice(0, LANDMARKS);
    this.#since = Number.NEGATIVE_INFINITY;
    this.#onNews(news);
  }
}
