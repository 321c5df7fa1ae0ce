import type { Database, Sql } from "./database.ts";

export interface Lease {
  /** Tells two holders in one process apart. */
  holder: string;
  role: "gateway" | "daemon";
  pid: number;
  renewedAt: number;
}

const get = (sql: Sql, name: string) =>
  sql<Lease>("SELECT holder, role, pid, renewedAt FROM leases WHERE name = ?").get(name);

/** Named duties that one process holds at a time. */
export class Leases {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get(name: string): Lease | undefined {
    return this.#database.read((sql) => get(sql, name), undefined);
  }

  /** Takes or renews a lease, unless another holder's `stands`. Returns the lease in force, or throws. */
  take(name: string, lease: Lease, stands: (held: Lease) => boolean): Lease {
    return this.#database.transact((sql) => {
      const held = get(sql, name);
      if (held && held.holder !== lease.holder && stands(held)) return held;
      sql(`REPLACE INTO leases (name, holder, role, pid, renewedAt)
        VALUES (@name, @holder, @role, @pid, @renewedAt)`).run({ name, ...lease });
      return lease;
    });
  }

  release(holder: string): void {
    this.#database.write((sql) => void sql("DELETE FROM leases WHERE holder = ?").run(holder));
  }
}
