import { asNumber, asText, dig, entriesOf, type JsonObject } from "../../schemas/json.ts";
import { type Fact, type LoginFailure, OVERAGE, type Reading, type Refusal } from "../pool/evidence.ts";
import { familyOf, modelKey } from "../pool/model.ts";
import { parseWindow } from "./windows.ts";

/** Why a request failed. Only `limit` and `login` are reasons to try another account. */
export type Failure =
  | { kind: "limit"; fact: Refusal; text: string }
  | { kind: "login" | "forbidden"; fact: LoginFailure; text: string }
  | { kind: "other"; text: string };

export const movesOn = (failure: Failure) => failure.kind === "limit" || failure.kind === "login";

const MAX_RESET_MS = 400 * 86_400_000;

/** Epoch seconds to milliseconds. A reset that is absurdly far off is no reset. */
export function resetOf(seconds: unknown, at: number): number | undefined {
  const time = (asNumber(seconds) ?? 0) * 1000;
  return time > 0 && time < at + MAX_RESET_MS ? time : undefined;
}

function readingOf(name: string, part: unknown, at: number): Reading[] {
  const window = parseWindow(name);
  const used = asNumber(dig(part, "utilization"));
  const warning = dig(part, "status") === "allowed_warning" || undefined;
  if (!window || (used === undefined && !warning)) return [];
  return [{ kind: "reading", at, ...window, used, warning, resetsAt: resetOf(dig(part, "resetsAt"), at) }];
}

/** The facts in a `rate_limit_info`. Its `status` is no proof of a limit: throttles and paid turns say `rejected` too. */
export function factsOfRateLimit(info: unknown, at: number): Fact[] {
  const claim = asText(dig(info, "rateLimitType")) ?? "";
  const windows = new Map(entriesOf(dig(info, "unifiedWindows")));
  if (!windows.has(claim)) windows.set(claim, info);
  const facts: Fact[] = [...windows].flatMap(([name, part]) => readingOf(name, part, at));

  const inUse = dig(info, "isUsingOverage") === true;
  const status = asText(dig(info, "overageStatus"));
  if (inUse || status || facts.length > 0) {
    const available = inUse || Boolean(status?.startsWith("allowed"));
    const paying = inUse ? { scope: parseWindow(claim)?.scope, resetsAt: resetOf(dig(info, "resetsAt"), at) } : {};
    facts.push({ kind: "overage", at, available, inUse, ...paying });
  }
  return facts;
}

function refusalOf(params: unknown, model: string, at: number): Refusal {
  const info = dig(params, "rate_limit_info");
  const named = parseWindow(asText(dig(info, "rateLimitType")) ?? "");
  const limitModel = asText(dig(params, "limit_model"));
  const isWhole = named
    ? !named.scope && named.window !== OVERAGE && !limitModel
    : !limitModel && /^(session|weekly)$/.test(asText(dig(params, "limit_kind")) ?? "");
  // A limit of unknown reach binds only the family that met it; at worst each other family costs one refused request.
  const stated = named?.scope ?? (limitModel && modelKey(limitModel));
  const scope = stated === modelKey(model) ? stated : familyOf(model);
  const resetsAt = resetOf(dig(info, "resetsAt"), at);
  return {
    kind: "refusal",
    at,
    window: named?.window ?? "usage",
    scope: isWhole ? undefined : scope,
    // A reset that has already passed by our clock must not let the same account be tried in a loop.
    resetsAt: resetsAt && Math.max(resetsAt, at + 1000),
  };
}

function loginFailure(cause: LoginFailure["cause"], detail: string, text: string, at: number): Failure {
  const fact: LoginFailure = { kind: "login-failure", at, cause, detail };
  return { kind: cause === "forbidden" ? "forbidden" : "login", fact, text };
}

/**
 * The failure in an assistant record, from the stream or from a transcript, which spell the same fields differently.
 * Only Claude Code's structured fields count, never the text.
 */
export function failureOf(record: JsonObject, model: string, at: number): Failure | undefined {
  if (record.type !== "assistant" || typeof record.error !== "string") return undefined;
  const text = asText(dig(record, "message", "content", 0, "text")) ?? record.error;
  const code = record.api_error ?? record.apiError;
  if (code === "usage_limit_reached") {
    return { kind: "limit", fact: refusalOf(record.api_error_params ?? record.apiErrorParams, model, at), text };
  }
  if (record.error === "oauth_org_not_allowed") {
    return loginFailure("forbidden", "its plan or organisation does not allow Claude Code", text, at);
  }
  // A 403 on the request itself is the provider's refusal, which another account must not be used to get around.
  if (record.error !== "authentication_failed" || code === "request_forbidden") return { kind: "other", text };
  if (/keychain|refresh lock|another claude code process/i.test(text)) return { kind: "other", text };
  if (code === "no_credential") return loginFailure("missing", "not signed in", text, at);
  return loginFailure("rejected", code === "token_revoked" ? "revoked" : "expired or rejected", text, at);
}

export const isSubagent = (record: JsonObject) => record.parent_tool_use_id != null || record.isSidechain === true;

/** Follows the stream-json records of one attempt at a turn. */
export class Observer {
  /** What ended the attempt, once its error record has passed. A subagent's failure does not count. */
  failure: Failure | undefined;
  readonly #model: string;
  readonly #startedAt: number;
  #fullUntil: number | undefined;

  constructor(model: string, startedAt: number) {
    this.#model = model;
    this.#startedAt = startedAt;
  }

  /** The facts that a record adds about the account. */
  read(record: JsonObject, at: number): Fact[] {
    if (record.type === "rate_limit_event") return this.#readRateLimit(record.rate_limit_info, at);
    if (record.type === "result" && record.is_error === false && record.num_turns !== 0) {
      return [{ kind: "success", at: this.#startedAt, model: modelKey(this.#model) }];
    }
    if (record.type !== "assistant" || isSubagent(record)) return [];
    const failure = failureOf(record, this.#model, at);
    this.failure = failure;
    if (!failure || failure.kind === "other") return [];
    // Out of paid credit: the account is back when its full plan window resets, long before the credit does.
    if (failure.kind === "limit" && failure.fact.window === OVERAGE)
      failure.fact.resetsAt = this.#fullUntil ?? failure.fact.resetsAt;
    return [failure.fact];
  }

  #readRateLimit(info: unknown, at: number): Fact[] {
    const facts = factsOfRateLimit(info, at);
    const resets = facts.flatMap((fact) =>
      fact.kind === "reading" && fact.window !== OVERAGE && (fact.used ?? 0) >= 1 ? (fact.resetsAt ?? []) : [],
    );
    this.#fullUntil = resets.length > 0 ? Math.min(...resets) : undefined;
    return facts;
  }
}
