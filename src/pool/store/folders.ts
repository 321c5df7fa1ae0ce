import type { Database } from "./database.ts";

/** Every folder that has held a conversation, so that removing or renaming an account loses none. */
export class Folders {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(folder: string): void {
    this.#database.write((sql) => sql("INSERT OR IGNORE INTO folders VALUES (?)").run(folder));
  }

  all(): string[] {
    return this.#database.read((sql) => sql<string>("SELECT folder FROM folders").pluck().all(), []);
  }
}
