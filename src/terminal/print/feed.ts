import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { asText, dig, type JsonObject, parseObject } from "../../../schemas/json.ts";
import { rowsFromEnd } from "../../claude/rows.ts";

/** Our standard input, passed to one `claude` after another. */
export interface Feed {
  /** `transcript` holds what the earlier ones took. Without one, the next begins from nothing. */
  connect(stdin: Writable, transcript: string | undefined): Promise<void>;
  /** Sees each record that comes out, and says whether it is only the echo of something sent again. */
  isEcho(record: JsonObject): boolean;
}

/** One prompt. It is kept, in case the first account refuses it and saves nothing. */
export function promptFeed(input: Readable & { isTTY?: boolean }): Feed {
  const chunks: Buffer[] = [];
  let isKeeping = false;
  return {
    isEcho: () => false,
    async connect(stdin, transcript) {
      input.unpipe();
      if (transcript || input.isTTY) return void stdin.end();
      for (const chunk of chunks) stdin.write(chunk);
      if (!isKeeping) input.on("data", (chunk: Buffer) => chunks.push(chunk));
      isKeeping = true;
      input.pipe(stdin);
    },
  };
}

/** Control requests that set a process up, which the next one needs too. */
const SETS_UP = /^(initialize|set_|apply_flag_settings|mcp_set_servers|mcp_toggle)/;
/** How many prompts can be queued behind a refused one and still be sent again. */
const MAX_PROMPTS = 1000;

/** `--input-format stream-json`, as editors and SDKs use it: a conversation that stays open. */
export class MessageFeed implements Feed {
  readonly #setUp: JsonObject[] = [];
  readonly #answered = new Set<unknown>();
  /** Prompts that may not have been taken yet. */
  #prompts: { record: JsonObject; at: number }[] = [];
  #unsent: string[] = [];
  #stdin: Writable | undefined;
  #hasEnded = false;

  constructor(input: Readable, now: () => number) {
    createInterface({ input })
      .on("line", (line) => this.#take(line, now()))
      .on("close", () => {
        this.#hasEnded = true;
        this.#stdin?.end();
      });
  }

  async connect(stdin: Writable, transcript: string | undefined): Promise<void> {
    this.#stdin = undefined;
    if (transcript) await this.#forgetTaken(transcript);
    // A mode that was set by request is passed as a flag, since the conversation may have left it since.
    const setUp = this.#setUp.filter(
      (record) => dig(record, "request", "subtype") !== "set_permission_mode" || !this.#answered.has(record.request_id),
    );
    const again = [...setUp, ...this.#prompts.map(({ record }) => record)].map((record) => JSON.stringify(record));
    for (const line of [...again, ...this.#unsent.splice(0)]) stdin.write(`${line}\n`);
    this.#stdin = stdin;
    if (this.#hasEnded) stdin.end();
  }

  isEcho(record: JsonObject): boolean {
    const id = record.type === "control_response" ? dig(record, "response", "request_id") : undefined;
    if (id === undefined || !this.#setUp.some((request) => request.request_id === id)) return false;
    return this.#answered.has(id) || !this.#answered.add(id);
  }

  #take(line: string, at: number): void {
    const record = parseObject(line);
    const isPrompt = record?.type === "user";
    const setsUp = record?.type === "control_request" && SETS_UP.test(asText(dig(record, "request", "subtype")) ?? "");
    if (isPrompt) {
      record.uuid ??= randomUUID();
      this.#prompts = [...this.#prompts.slice(-MAX_PROMPTS), { record, at }];
    } else if (setsUp) this.#setUp.push(record);
    else if (!this.#stdin) this.#unsent.push(line);
    this.#stdin?.write(`${isPrompt ? JSON.stringify(record) : line}\n`);
  }

  /** Prompts are taken in order, so the latest one in the transcript settles all those before it. */
  async #forgetTaken(transcript: string): Promise<void> {
    const since = this.#prompts[0]?.at ?? Number.POSITIVE_INFINITY;
    for await (const row of rowsFromEnd(transcript)) {
      if (row.uuid && Date.parse(String(row.timestamp)) < since) return;
      const id = dig(row, "attachment", "source_uuid") ?? row.uuid;
      const taken = this.#prompts.findLastIndex(({ record }) => record.uuid === id);
      if (taken >= 0) return void this.#prompts.splice(0, taken + 1);
    }
  }
}
