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

  /** Every account that these conversations are known to have been on. */
  accountsOf(conversations: readonly string[]): Pick<SeatRow, "conversation" | "account">[] {
    const query = `SELECT * FROM (SELECT conversation, account FROM seats UNION ALL SELECT conversation, fromAccount FROM moves)
      WHERE conversation IN (SELECT value FROM json_each(?))`;
    return this.#database.read((sql) => sql<SeatRow>(query).all(JSON.stringify(conversations)), []);
  }

  /** Seats that have had a turn since a time, the latest first. */
  since(time: number): SeatRow[] {
    const query = "SELECT * FROM seats WHERE lastAt >= ? AND model != '' ORDER BY lastAt DESC";
    return this.#database.read((sql) => sql<SeatRow>(query).all(time), []);
  }

  /** Notes where a conversation that we never ran was found. That is no turn, so the seat has no model. */
  found(conversation: string, account: string, now: number): void {
    this.set({ conversation, model: "", account, origin: "terminal", since: now, lastAt: now });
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
