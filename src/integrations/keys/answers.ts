// What each provider's answer says about a key. A figure that is not in the answer stays absent.
import { asList, asNumber, asText, dig } from "../../../schemas/json.ts";
import type { Amount, KeyRow } from "../../../schemas/output/keys.ts";

export interface Answer {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  at: number;
}

export type Verdict = Pick<KeyRow, "status" | "left" | "refillsAt" | "note">;

/** Undefined leaves the verdict to the HTTP status. */
export type Reader = (answer: Answer) => Verdict | undefined;

const LOW_SHARE = 0.1;
/** For a balance, which has no limit to be a share of. */
const LOW_BALANCE = 1;

const numberIn = (value: unknown) => asNumber(asText(value) ? Number(value) : value);

function measured(left: Amount, refillsAt?: number): Verdict {
  const isLow = left.of === undefined ? left.amount < LOW_BALANCE : left.amount <= left.of * LOW_SHARE;
  return { status: left.amount <= 0 ? "exhausted" : isLow ? "low" : "ok", left, refillsAt };
}

/** OpenRouter's limits reset at midnight UTC, and its weeks begin on Monday. */
function nextReset(period: unknown, at: number): number | undefined {
  const date = new Date(at);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  if (period === "daily") return Date.UTC(year, month, day + 1);
  if (period === "weekly") return Date.UTC(year, month, day + 7 - ((date.getUTCDay() + 6) % 7));
  return period === "monthly" ? Date.UTC(year, month + 1) : undefined;
}

export const openRouterLimit: Reader = ({ body, at }) => {
  const field = (name: string) => dig(body, "data", name);
  if (field("limit") === null)
    return { status: "ok", note: "no cap on this key; the account's credit is not reported" };
  const amount = asNumber(field("limit_remaining"));
  if (amount === undefined) return undefined;
  return measured({ amount, of: asNumber(field("limit")), unit: "USD" }, nextReset(field("limit_reset"), at));
};

export const deepSeekBalance: Reader = ({ body }) => {
  const balances = asList(dig(body, "balance_infos")).flatMap((row) => {
    const [amount, unit] = [numberIn(dig(row, "total_balance")), asText(dig(row, "currency"))];
    return amount !== undefined && unit && /^[A-Z]{3}$/.test(unit) ? [{ amount, unit }] : [];
  });
  const [left] = balances.sort((a, b) => b.amount - a.amount);
  return dig(body, "is_available") === false ? { status: "exhausted", left } : left && measured(left);
};

const SPAN_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** A span such as `1m26.4s`. */
function after(span: unknown, at: number): number | undefined {
  const parts = [...(asText(span) ?? "").matchAll(/(\d+(?:\.\d+)?)(ms|[dhms])/g)];
  if (parts.length === 0) return undefined;
  return Math.round(parts.reduce((end, [, count, unit = ""]) => end + Number(count) * (SPAN_MS[unit] ?? 0), at));
}

/** Reads the first of these `x-ratelimit-*` counters that the answer has. Each is given with its unit. */
export const counters =
  (units: Record<string, string>): Reader =>
  ({ headers, at }) => {
    for (const [counter, unit] of Object.entries(units)) {
      const header = (part: string) => headers[`x-ratelimit-${part}-${counter}`];
      const amount = numberIn(header("remaining"));
      if (amount === undefined) continue;
      const of = numberIn(header("limit"));
      const span = header("reset") ?? (counter.endsWith("minute") && of !== 0 ? "1m" : undefined);
      return measured({ amount, of, unit }, after(span, at));
    }
    return undefined;
  };

/** Google answers 400 to a bad key, and also to a good one from a region that it does not serve. */
export const geminiRefusal: Reader = ({ body }) =>
  asList(dig(body, "error", "details")).some((detail) => dig(detail, "reason") === "API_KEY_INVALID")
    ? { status: "invalid" }
    : undefined;

/** A key that may not list models is refused with 401 or 403, but was recognised. */
export const openAiScopes: Reader = ({ body }) =>
  asText(dig(body, "error", "message"))?.includes("Missing scopes")
    ? { status: "ok", note: "accepted, with restricted permissions" }
    : undefined;

export const cohereValidity: Reader = ({ body }) => (dig(body, "valid") === false ? { status: "invalid" } : undefined);

export const cloudflareStatus: Reader = ({ status, body }) => {
  const state = dig(body, "result", "status");
  if (state === "disabled" || state === "expired") return { status: "invalid", note: `the token is ${state}` };
  return status === 400 || status === 401
    ? { status: "invalid", note: "a token that an account owns needs --cloudflare-account" }
    : undefined;
};

/** Undefined when the answer says nothing of the key: a throttle, a redirect, a server fault or a gateway's page. */
export function verdictOf(answer: Answer, read?: Reader): Verdict | undefined {
  const { status, body } = answer;
  const verdict = read?.(answer);
  if (verdict) return verdict;
  if (status === 401) return { status: "invalid" };
  if (status === 402) return { status: "exhausted" };
  return status === 200 && body !== undefined ? { status: "ok" } : undefined;
}
