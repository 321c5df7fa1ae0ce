import { setTimeout as sleep } from "node:timers/promises";
import { ifMissing } from "../../../schemas/fault.ts";
import { asText, type JsonObject } from "../../../schemas/json.ts";
import { failureOf, isSubagent } from "../../claude/observe.ts";
import { rowsFromEnd, timeOf } from "../../claude/rows.ts";
import type { Refusal } from "../../pool/evidence.ts";

/** The error row lands a moment after the hook starts, and on a busy machine long before we have. */
const WAIT_MS = 5000;
const POLL_MS = 50;
const FRESH_MS = 60_000;

async function firstFromEnd(file: string, wanted: (row: JsonObject) => unknown): Promise<JsonObject | undefined> {
  for await (const row of rowsFromEnd(file)) if (!isSubagent(row) && wanted(row)) return row;
  return undefined;
}

/** The hook fires for a passing throttle too. Only the transcript's error row tells them apart. */
export async function awaitRefusal(file: string, model: string, now: () => number): Promise<Refusal | undefined> {
  for (let waited = 0; waited < WAIT_MS; waited += POLL_MS) {
    const row = await firstFromEnd(file, ({ type }) => type === "user" || type === "assistant").catch(
      ifMissing(undefined),
    );
    const at = timeOf(row);
    const failure = row && now() - at < FRESH_MS ? failureOf(row, model, at) : undefined;
    if (failure) return failure.kind === "limit" ? failure.fact : undefined;
    await sleep(POLL_MS);
  }
  return undefined;
}

export async function permissionModeIn(file: string): Promise<string | undefined> {
  return asText((await firstFromEnd(file, (row) => row.permissionMode))?.permissionMode);
}

/**
 * Claude Code hides a token from its hooks, but writes an owner row only for a stored login. Versions that write no
 * route rows write no owner rows either, and then nothing can be told.
 */
export async function ranOnToken(file: string): Promise<boolean> {
  let isRouted = false;
  const owner = await firstFromEnd(file, ({ type }) => {
    isRouted ||= type === "api-request-route";
    return type === "session-owner";
  });
  return isRouted && !owner;
}
