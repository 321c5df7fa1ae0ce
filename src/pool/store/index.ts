import { Database, type StoreOptions } from "./database.ts";
import { Facts } from "./facts.ts";
import { Moves } from "./moves.ts";
import { Seats } from "./seats.ts";
import { Sessions } from "./sessions.ts";

/** The state that all processes share. The file is opened on first use. */
export function openStore(file: string, options: StoreOptions) {
  const database = new Database(file, options);
  return {
    database,
    facts: new Facts(database),
    seats: new Seats(database),
    sessions: new Sessions(database),
    moves: new Moves(database),
  };
}

export type Store = ReturnType<typeof openStore>;
