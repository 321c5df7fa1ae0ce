import type { Request } from "../choose.ts";
import type { Database } from "./database.ts";

const KEEP_ROWS = 10_000;
/** A few rows at a time, since this runs inside a turn. */
const TRIM = "DELETE FROM moves WHERE id IN (SELECT id FROM moves WHERE id <= ? ORDER BY id LIMIT 100)";

export interface Move {
  at: number;
  conversation: string;
  origin: Request["origin"];
  model: string;
  fromAccount: string;
  toAccount: string;
  reason: string;
  /** Fractions used on both sides, where known. */
  fromFiveHour: number | null;
  fromWeekly: number | null;
  toFiveHour: number | null;
  toWeekly: number | null;
}

const COLUMNS = [
  ...["at", "conversation", "origin", "model", "fromAccount", "toAccount", "reason"],
  ...["fromFiveHour", "fromWeekly", "toFiveHour", "toWeekly"],
];

/** The history of moves, bounded to the latest rows. */
export class Moves {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(move: Move): void {
    this.#database.write((sql) => {
      const added = sql(`INSERT INTO moves (${COLUMNS}) VALUES (${COLUMNS.map((name) => `@${name}`)})`).run(move);
      sql(TRIM).run(Number(added.lastInsertRowid) - KEEP_ROWS);
    });
  }

  /** The latest first. */
  latest(count: number): Move[] {
    return this.#database.read(
      (sql) => sql<Move>(`SELECT ${COLUMNS} FROM moves ORDER BY id DESC LIMIT ?`).all(count),
      [],
    );
  }

  count(): number {
    return this.#database.read((sql) => sql<number>("SELECT count(*) FROM moves").pluck().get() ?? 0, 0);
  }

  /** Returns how many there were. */
  clear(): number {
    return this.#database.transact((sql) => sql("DELETE FROM moves").run().changes);
  }
}
