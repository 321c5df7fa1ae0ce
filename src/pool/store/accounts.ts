import type { Database } from "./database.ts";

const ACCOUNT_COLUMNS = `SELECT tables.name AS "table", columns.name AS "column"
  FROM sqlite_schema tables, pragma_table_info(tables.name) columns
  WHERE tables.type = 'table' AND columns.name IN ('account', 'fromAccount', 'toAccount')`;

/** What steers a choice. History, sessions and the polling budget outlast a reset. */
const STEERING = ["facts", "samples", "seats"];

/** Every row about an account, across the tables. */
export class AccountRows {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  rename(from: string, to: string): void {
    this.#database.transact((sql) => {
      for (const table of STEERING) sql(`DELETE FROM ${table} WHERE account = ?`).run(to);
      for (const { table, column } of sql<{ table: string; column: string }>(ACCOUNT_COLUMNS).all()) {
        sql(`UPDATE OR REPLACE ${table} SET ${column} = ? WHERE ${column} = ?`).run(to, from);
      }
    });
  }

  /** Drops readings, refusals and login failures. Who is signed in, and who should be, stays. */
  reset(account: string): void {
    this.#database.transact((sql) => {
      sql("DELETE FROM facts WHERE account = ? AND slot NOT IN ('identity', 'pin')").run(account);
      for (const table of STEERING.slice(1)) sql(`DELETE FROM ${table} WHERE account = ?`).run(account);
    });
  }

  /** So that another login can have the id and inherit nothing. */
  forget(account: string): void {
    this.#database.transact((sql) => {
      for (const table of STEERING) sql(`DELETE FROM ${table} WHERE account = ?`).run(account);
    });
  }
}
