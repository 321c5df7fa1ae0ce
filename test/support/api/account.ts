// One made-up account at the stand-in API: its quota, and how it refuses. The headers are a reconstruction.
const HOUR = 3_600_000;
const PREFIX = "anthropic-ratelimit-unified-";

export const tokenOf = (name: string) => `sk-ant-oat01-madeup-${name}-0000000000000000000000000000`;
export const nameOf = (credential = "") => /madeup-(.+)-0{28}/.exec(credential)?.[1] ?? `unknown:${credential}`;

const CLAIMS = {
  five_hour: { header: "5h", model: /./ },
  seven_day: { header: "7d", model: /./ },
  seven_day_overage_included: { header: "7d_oi", model: /fable/ },
  seven_day_opus: { header: undefined, model: /opus/ },
  seven_day_sonnet: { header: undefined, model: /sonnet/ },
};
type Claim = keyof typeof CLAIMS;

export interface Verdict {
  status: number;
  headers?: Record<string, string>;
  error?: { type: string; message: string };
}

export const FAULTS = {
  deadLogin: { status: 401, error: { type: "authentication_error", message: "Invalid authentication credentials" } },
  throttle: {
    status: 429,
    headers: { "retry-after": "0" },
    error: { type: "rate_limit_error", message: "Rate limited" },
  },
  overloaded: {
    status: 529,
    headers: { "retry-after": "0" },
    error: { type: "overloaded_error", message: "Overloaded" },
  },
  /** Claude Code gives up on this one at once. */
  longThrottle: {
    status: 429,
    headers: { "retry-after": "120" },
    error: { type: "rate_limit_error", message: "Rate limited" },
  },
  orgRefusal: {
    status: 403,
    error: {
      type: "permission_error",
      message: "OAuth authentication is currently not allowed for this organization.",
    },
  },
} satisfies Record<string, Verdict>;

export class StandInAccount {
  windows: Partial<Record<Claim, { used: number; resetsAt: number }>> = {};
  /** Whether a full window goes on to paid usage instead of refusing. */
  overage = false;
  /** Answers every model request while set. */
  fault: Verdict | undefined;
  /** The status of the usage endpoint. */
  usageStatus = 200;

  constructor() {
    this.use("five_hour", 0.1).use("seven_day", 0.2);
  }

  use(claim: Claim, used: number, resetInMs = claim === "five_hour" ? 2 * HOUR : 72 * HOUR): this {
    this.windows[claim] = { used, resetsAt: Math.ceil((Date.now() + resetInMs) / 1000) * 1000 };
    return this;
  }

  exhaust(claim: Claim = "five_hour", resetInMs?: number): this {
    return this.use(claim, 1, resetInMs);
  }

  #current() {
    for (const [claim, { resetsAt }] of Object.entries(this.windows))
      if (resetsAt <= Date.now()) this.use(claim as Claim, 0);
    return Object.entries(this.windows).map(([claim, window]) => ({ claim, ...window, ...CLAIMS[claim as Claim] }));
  }

  judge(model: string): Verdict {
    if (this.fault) return this.fault;
    const windows = this.#current();
    const full = windows.find((window) => window.used >= 1 && window.model.test(model));
    const shown = full ?? windows[0];
    const fields: Record<string, unknown> = {
      status: full ? "rejected" : "allowed",
      "representative-claim": shown.claim,
      reset: shown.resetsAt / 1000,
      "overage-status": this.overage ? "allowed" : "rejected",
      ...(this.overage ? { "overage-in-use": Boolean(full) } : { "overage-disabled-reason": "org_level_disabled" }),
    };
    for (const { header, used, resetsAt } of windows.filter((window) => window.header)) {
      fields[`${header}-utilization`] = used;
      fields[`${header}-reset`] = resetsAt / 1000;
      fields[`${header}-status`] = used >= 1 ? "rejected" : "allowed";
    }
    const headers = Object.fromEntries(Object.entries(fields).map(([name, value]) => [PREFIX + name, String(value)]));
    if (!full || this.overage) return { status: 200, headers };
    return {
      status: 429,
      headers,
      error: { type: "rate_limit_error", message: "This request would exceed your limit." },
    };
  }

  /** The body of the usage endpoint. */
  usage() {
    const figures = Object.fromEntries(
      this.#current().map(({ claim, used, resetsAt }) => [
        claim,
        { utilization: used * 100, resets_at: new Date(resetsAt).toISOString() },
      ]),
    );
    const { seven_day_overage_included: fable, ...rest } = figures;
    const scope = { model: { id: null, display_name: "Fable" }, surface: null };
    const row = { kind: "weekly_scoped", group: "weekly", severity: "normal", is_active: false, scope };
    return {
      ...rest,
      limits: fable ? [{ ...row, percent: fable.utilization, resets_at: fable.resets_at }] : [],
      extra_usage: { is_enabled: this.overage, monthly_limit: null, used_credits: null, utilization: null },
    };
  }
}
