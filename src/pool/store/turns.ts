import { dayOf, hourOf, NO_DEMAND, REMEMBERED_HOURS, type Rhythm, rhythmOf } from "../demand.ts";
import type { Database } from "./database.ts";

/** How many turns began in each hour of the last four weeks. */
export class Turns {
  readonly #database: Database;
  #cache: { today: number; rhythm: Rhythm } | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  add(at: number): void {
    this.#database.write((sql) => {
      sql("INSERT INTO turns (hour, count) VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1").run(hourOf(at));
      sql("DELETE FROM turns WHERE hour < ?").run(dayOf(at) - REMEMBERED_HOURS);
    });
  }

  rhythm(now: number): Rhythm {
    const today = dayOf(now);
    if (this.#cache?.today === today) return this.#cache.rhythm;
    const query = "SELECT hour, count FROM turns";
    const rows = this.#database.read((sql) => sql<[number, number]>(query).raw().all(), undefined);
    if (!rows) return NO_DEMAND.rhythm;
    this.#cache = { today, rhythm: rhythmOf(new Map(rows), today) };
    return this.#cache.rhythm;
  }
}
