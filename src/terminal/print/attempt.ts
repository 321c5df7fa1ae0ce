import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { asList, asText, dig, type JsonObject, parseObject } from "../../../schemas/json.ts";
import type { Admitted } from "../../claude/admit.ts";
import { type Failure, Observer } from "../../claude/observe.ts";
import type { Run } from "../run.ts";
import type { Feed } from "./feed.ts";
import type { Renderer } from "./output.ts";

/** What the stream has said of the conversation. */
export interface Progress {
  id?: string;
  model?: string;
  permissionMode?: string;
  hasRunTools: boolean;
  /** A refused turn has had no result yet. */
  isOwed?: boolean;
}

export interface Relay<Next> {
  run: Run;
  feed: Feed;
  render: Renderer;
  progress: Progress;
  /** What to do about a failed turn. With undefined, the failure is shown as `claude` gave it. */
  recover: (failure: Failure, error: unknown) => Promise<Next | undefined>;
}

function follow(progress: Progress, record: JsonObject): void {
  if (record.type === "system") progress.permissionMode = asText(record.permissionMode) ?? progress.permissionMode;
  if (record.type === "result") progress.isOwed = false;
  if (record.subtype === "init")
    Object.assign(progress, { id: asText(record.session_id), model: asText(record.model) });
  progress.hasRunTools ||= asList(dig(record, "message", "content")).some((block) => dig(block, "type") === "tool_use");
}

/** Passes one `claude`'s output on, until it ends or a turn fails in a way that is recovered from. */
export async function relay<Next>(stdout: Readable, choice: Admitted, relay: Relay<Next>): Promise<Next | undefined> {
  const { run, feed, render, progress, recover } = relay;
  const { store, now } = run.world;
  const { account } = choice.launch;
  let observer = new Observer(choice.model, now());
  let error: unknown;
  /** The lines of a failure, which the user sees only if it is final. */
  const held: [string, JsonObject | undefined][] = [];
  const release = async () => {
    const text = held.splice(0).map(([line, record]) => render.line(line, record));
    if (!process.stdout.write(text.join(""))) await once(process.stdout, "drain");
  };

  for await (const line of createInterface({ input: stdout })) {
    const record = parseObject(line);
    if (record && feed.isEcho(record)) continue;
    held.push([line, record]);
    if (record) follow(progress, record);
    if (record?.subtype === "init") {
      observer = new Observer(progress.model ?? choice.model, now());
      if (progress.id) run.picker.sit(progress.id, account, progress.model ?? choice.model, choice);
    }
    store.facts.record(account.id, observer.read(record ?? {}, now()));
    error = record?.type === "assistant" ? record.error : error;
    if (record?.type === "result" && record.is_error && observer.failure) {
      const next = await recover(observer.failure, error);
      progress.isOwed = Boolean(next);
      if (next) return next;
    }
    const isRejection = dig(record, "rate_limit_info", "status") === "rejected";
    if (!isRejection && !(observer.failure && record?.type === "assistant")) await release();
  }
  await release();
  return undefined;
}
