import type { KeyRow } from "../../../schemas/output/keys.ts";
import type { Database } from "./database.ts";

/** The latest check of another provider's key. A failed one leaves the last verdict in place. */
export interface KeyCheck {
  at: number;
  last?: Pick<KeyRow, "status" | "left" | "refillsAt" | "note"> & { at: number; spent: boolean };
  failure?: string;
}

export class KeyChecks {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get(name: string): KeyCheck | undefined {
    const query = "SELECT body FROM key_checks WHERE name = ?";
    const body = this.#database.read((sql) => sql<string>(query).pluck().get(name), undefined);
    return body === undefined ? undefined : JSON.parse(body);
  }

  set(name: string, check: KeyCheck): void {
    this.#database.write((sql) => sql("REPLACE INTO key_checks VALUES (?, ?)").run(name, JSON.stringify(check)));
  }
}
