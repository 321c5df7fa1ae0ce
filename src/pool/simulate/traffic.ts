import { BUSY_MS, busyAccounts, type Demand, dayOf, hourOf, NO_DEMAND, rhythmOf } from "../demand.ts";
import type { Seat } from "../strategies/strategy.ts";

/** In memory, what the store keeps of the turns so far: each conversation's seat, and the count for each hour. */
export class Traffic {
  readonly seats = new Map<string, Seat & { servedAt: number }>();
  readonly #recent = new Set<Seat>();
  readonly #turns = new Map<number, number>();
  #rhythm = { today: 0, rhythm: NO_DEMAND.rhythm };

  /** `servedAt` is in the workload's seconds, so that rounding cannot make a warm turn cold. */
  add(session: string, account: string, servedAt: number): void {
    const now = servedAt * 1000;
    const seat = this.seats.get(session) ?? { account, since: now, lastAt: now, servedAt };
    if (seat.account !== account) seat.since = now;
    seat.account = account;
    seat.lastAt = now;
    seat.servedAt = servedAt;
    this.seats.set(session, seat);
    this.#recent.add(seat);
    this.#turns.set(hourOf(now), (this.#turns.get(hourOf(now)) ?? 0) + 1);
  }

  demand(now: number): Demand {
    for (const seat of this.#recent) if (seat.lastAt < now - BUSY_MS) this.#recent.delete(seat);
    const today = dayOf(now);
    if (today !== this.#rhythm.today) this.#rhythm = { today, rhythm: rhythmOf(this.#turns, today) };
    return { busy: busyAccounts(this.#recent), rhythm: this.#rhythm.rhythm };
  }
}
