import { AccountRows } from "./accounts.ts";
import { Attempts } from "./attempts.ts";
import { Database, type StoreOptions } from "./database.ts";
import { Deliveries } from "./deliveries.ts";
import { Facts } from "./facts.ts";
import { Folders } from "./folders.ts";
import { KeyChecks } from "./key-checks.ts";
import { Leases } from "./leases.ts";
import { Moves } from "./moves.ts";
import { Samples } from "./samples.ts";
import { Seats } from "./seats.ts";
import { Sessions } from "./sessions.ts";
import { Turns } from "./turns.ts";

/** The state that all processes share. The file is opened on first use. */
export function openStore(file: string, options: StoreOptions) {
  const database = new Database(file, options);
  return {
    database,
    accounts: new AccountRows(database),
    facts: new Facts(database),
    samples: new Samples(database),
    attempts: new Attempts(database),
    leases: new Leases(database),
    deliveries: new Deliveries(database),
    folders: new Folders(database),
    keyChecks: new KeyChecks(database),
    seats: new Seats(database),
    sessions: new Sessions(database),
    turns: new Turns(database),
    moves: new Moves(database),
  };
}

export type Store = ReturnType<typeof openStore>;
