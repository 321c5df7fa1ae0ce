import { BUSY_MS, busyAccounts, type Demand, dayOf, hourOf, NO_DEMAND, rhythmOf } from "../demand.ts";
import type { Seat } from "../strategies/strategy.ts";

/** `servedAt` is in the workload's seconds, so that rounding cannot make a warm turn cold. */
export type Sitting = Seat & { servedAt: number };

/** In memory, what the store keeps of the turns so far: each conversation's seat, and the count for each hour. */
export class Traffic {
  readonly seats = new Map<string, Sitting>();
  readonly #recent = new Set<Seat>();
  readonly #turns = new Map<number, number>();
  #rhythm = { today: 0, rhythm: NO_DEMAND.rhythm };

  add(session: string, account: string, servedAt: number): void {
    const now = servedAt * 1000;
    const held = this.seats.get(session);
    const seat = held ?? { account, since: now, lastAt: now, servedAt };
    if (!held) this.seats.set(session, seat);
    if (!held || now - held.lastAt >= BUSY_MS) this.#recent.add(seat);
    if (seat.account !== account) seat.since = now;
    seat.account = account;
    seat.lastAt = now;
    seat.servedAt = servedAt;
    this.#turns.set(hourOf(now), (this.#turns.get(hourOf(now)) ?? 0) + 1);
  }

  demand(now: number): Demand {
    for (const seat of this.#recent) if (now - seat.lastAt > BUSY_MS) this.#recent.delete(seat);
    const today = dayOf(now);
    if (today !== this.#rhythm.today) this.#rhythm = { today, rhythm: rhythmOf(this.#turns, today) };
    return { busy: busyAccounts(this.#recent), rhythm: this.#rhythm.rhythm };
  }
}
