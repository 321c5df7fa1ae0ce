import type { Database, Sql } from "./database.ts";

export interface Delivery {
  key: string;
  text: string;
}

const sent = (sql: Sql, route: string) => sql<Delivery>("SELECT key, text FROM deliveries WHERE route = ?").all(route);

/** The alerts that each route has delivered and not yet withdrawn. */
export class Deliveries {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Undefined while the store cannot be read, or is behind, since an alert could then be sent twice. */
  of(route: string): Delivery[] | undefined {
    return this.#database.isWritten ? this.#database.read((sql) => sent(sql, route), undefined) : undefined;
  }

  add(route: string, { key, text }: Delivery): void {
    this.#database.write((sql) => {
      sql("REPLACE INTO deliveries (route, key, text) VALUES (?, ?, ?)").run(route, key, text);
    });
  }

  remove(route: string, key: string): void {
    this.#database.write((sql) => void sql("DELETE FROM deliveries WHERE route = ? AND key = ?").run(route, key));
  }
}
