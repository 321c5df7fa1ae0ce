import type { Workload } from "../../../schemas/workload.ts";
import { type Evidence, FIVE_HOUR, type Reading, WEEKLY } from "../evidence.ts";
import { FIVE_HOURS, WEEK } from "./seconds.ts";

/** As the real warm-up: a minute after the reset, and not while the week is all but spent. */
const WARM_UP = { delay: 60, weeklySpent: 0.99 };

export interface QuotaOptions {
  /** Seconds by which readings lag. A refusal is known at once. */
  readingAge: number;
  warmUp: boolean;
}

/** One simulated account: what the provider counts, and the `evidence` of it that a choice gets. Times are seconds. */
export class Quota {
  readonly evidence: Evidence = { readings: [], refusals: [], successes: [] };
  /** Weekly quota that was left when its window reset. */
  expired = 0;
  readonly #plan: Workload["accounts"][number];
  readonly #options: QuotaOptions;
  #short = 0;
  #closesAt: number | undefined;
  #warmsAt: number;
  #weekly = 0;
  #resetsAt: number;
  readonly #unseen: { at: number; readings: Reading[] }[] = [];

  /** `phase` is the share of a window that passes before the first warm-up. */
  constructor(plan: Workload["accounts"][number], options: QuotaOptions, phase: number) {
    this.#warmsAt = phase * FIVE_HOURS;
    this.#plan = plan;
    this.#options = options;
    this.#resetsAt = plan.weeklyResetAt;
    this.evidence.readings = this.#read(0);
  }

  get isWeeklySpent(): boolean {
    return this.#weekly >= this.#plan.weekly;
  }

  get hasRoom(): boolean {
    return this.#short < this.#plan.fiveHour && !this.isWeeklySpent;
  }

  /** Moves the clock on. */
  reach(now: number): void {
    if (now >= this.#resetsAt) this.#resetWeek(now);
    if (this.#closesAt !== undefined && now >= this.#closesAt) {
      const closedAt = this.#closesAt;
      this.#warmsAt = Math.max(this.#warmsAt, closedAt + WARM_UP.delay);
      [this.#short, this.#closesAt] = [0, undefined];
      this.#report(closedAt);
    }
    if (this.#options.warmUp && this.#closesAt === undefined) this.#warmUp(now);
    while (this.#unseen[0] && this.#unseen[0].at + this.#options.readingAge <= now) {
      this.evidence.readings = this.#unseen[0].readings;
      this.#unseen.shift();
    }
  }

  spend(cost: number, now: number): void {
    this.#closesAt ??= now + FIVE_HOURS;
    this.#short += cost;
    this.#weekly += cost;
    this.#report(now);
  }

  refuse(now: number): void {
    const [window, resetsAt] = this.isWeeklySpent ? [WEEKLY, this.#resetsAt] : [FIVE_HOUR, this.#closesAt ?? now];
    this.evidence.refusals = [{ kind: "refusal", at: now * 1000, window, resetsAt: resetsAt * 1000 }];
  }

  #resetWeek(now: number): void {
    const idleWeeks = Math.floor((now - this.#resetsAt) / WEEK);
    // The first window began before the workload did, so what it lost says nothing about the strategy.
    const left = this.#resetsAt < WEEK ? 0 : Math.max(0, this.#plan.weekly - this.#weekly);
    this.expired += left + idleWeeks * this.#plan.weekly;
    if (!this.#mayWarmUp) this.#warmsAt = this.#resetsAt;
    this.#weekly = 0;
    this.#resetsAt += (idleWeeks + 1) * WEEK;
    this.#report(this.#resetsAt - WEEK);
  }

  get #mayWarmUp(): boolean {
    return this.#weekly < this.#plan.weekly * WARM_UP.weeklySpent;
  }

  #warmUp(now: number): void {
    if (now < this.#warmsAt || !this.#mayWarmUp) return;
    const openedAt = now - ((now - this.#warmsAt) % (FIVE_HOURS + WARM_UP.delay));
    if (now >= openedAt + FIVE_HOURS) return;
    this.#closesAt = openedAt + FIVE_HOURS;
    this.#report(openedAt);
  }

  #read(now: number): Reading[] {
    const at = now * 1000;
    const { fiveHour, weekly } = this.#plan;
    const closesAt = this.#closesAt === undefined ? undefined : this.#closesAt * 1000;
    return [
      { kind: "reading", at, window: FIVE_HOUR, used: this.#short / fiveHour, resetsAt: closesAt },
      { kind: "reading", at, window: WEEKLY, used: this.#weekly / weekly, resetsAt: this.#resetsAt * 1000 },
    ];
  }

  #report(at: number): void {
    if (this.#options.readingAge > 0) this.#unseen.push({ at, readings: this.#read(at) });
    else this.evidence.readings = this.#read(at);
  }
}
