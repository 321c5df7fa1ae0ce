import type { Database, Sql } from "./database.ts";

const KEEP_MS = 86_400_000;

export type AttemptKind = "poll" | "warm-up";

export interface Attempt {
  at: number;
  /** Why it failed. Null when it worked, and while it runs. */
  problem: string | null;
}

function latest(sql: Sql, kind: AttemptKind, accounts: readonly string[]): Attempt[] {
  return sql<Attempt>(`SELECT at, problem FROM attempts
    WHERE kind = ? AND account IN (SELECT value FROM json_each(?)) ORDER BY at DESC LIMIT 32`).all(
    kind,
    JSON.stringify(accounts),
  );
}

/** The requests that were made in the background for each account. Every process draws on this one record. */
export class Attempts {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** For these accounts together, the latest first. */
  latest(kind: AttemptKind, accounts: readonly string[]): Attempt[] {
    return this.#database.read((sql) => latest(sql, kind, accounts), []);
  }

  /**
   * Records an attempt for the first of `accounts` if `allows` accepts the history of them all, in one step, so that two
   * processes cannot both take the last place. Throws when the store cannot be written.
   */
  claim(kind: AttemptKind, accounts: readonly string[], now: number, allows: (history: Attempt[]) => boolean): boolean {
    return this.#database.transact((sql) => {
      // After the clock is set back, what lies in the future must not stop all requests until then.
      sql("DELETE FROM attempts WHERE at < ?").run(now - KEEP_MS);
      sql("UPDATE attempts SET at = ? WHERE at > ?").run(now, now + 60_000);
      if (!allows(latest(sql, kind, accounts))) return false;
      sql("INSERT INTO attempts (kind, account, at) VALUES (?, ?, ?)").run(kind, accounts[0], now);
      return true;
    });
  }

  fail(kind: AttemptKind, account: string, at: number, problem: string): void {
    this.#database.write((sql) => {
      sql("UPDATE attempts SET problem = ? WHERE kind = ? AND account = ? AND at = ?").run(problem, kind, account, at);
    });
  }
}
