import type { Request } from "../choose.ts";
import type { Seat } from "../strategies/strategy.ts";
import type { Database } from "./database.ts";

const KEEP_MS = 30 * 86_400_000;

export interface SeatRow extends Seat {
  conversation: string;
  model: string;
  origin: Request["origin"];
}

/** Which account each conversation is on, for each model. */
export class Seats {
  readonly #database: Database;
  readonly #unwritten = new Map<string, SeatRow>();

  constructor(database: Database) {
    this.#database = database;
  }

  get(conversation: string, model: string): SeatRow | undefined {
    if (this.#database.isWritten) this.#unwritten.clear();
    const query = "SELECT * FROM seats WHERE conversation = ? AND model = ?";
    return (
      this.#unwritten.get(`${model} ${conversation}`) ??
      this.#database.read((sql) => sql<SeatRow>(query).get(conversation, model), undefined)
    );
  }

  /** The seat of a conversation's latest turn. */
  latest(conversation: string): SeatRow | undefined {
    const query = "SELECT * FROM seats WHERE conversation = ? ORDER BY lastAt DESC";
    return this.#database.read((sql) => sql<SeatRow>(query).get(conversation), undefined);
  }

  /** Seats that have had a turn since a time, the latest first. */
  since(time: number): SeatRow[] {
    const query = "SELECT * FROM seats WHERE lastAt >= ? ORDER BY lastAt DESC";
    return this.#database.read((sql) => sql<SeatRow>(query).all(time), []);
  }

  set(seat: SeatRow): void {
    this.#unwritten.set(`${seat.model} ${seat.conversation}`, seat);
    this.#database.write((sql) => {
      sql(`REPLACE INTO seats (conversation, model, account, origin, since, lastAt)
        VALUES (@conversation, @model, @account, @origin, @since, @lastAt)`).run(seat);
      sql("DELETE FROM seats WHERE lastAt < ?").run(seat.lastAt - KEEP_MS);
    });
  }
}
