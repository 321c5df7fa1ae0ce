import type { Fact } from "../evidence.ts";
import type { Database, Sql } from "./database.ts";

/** Each window keeps its latest sample in every 5 minutes, for 8 days. */
const BUCKET_MS = 5 * 60_000;
const KEEP_BUCKETS = (8 * 86_400_000) / BUCKET_MS;

export interface Sample {
  at: number;
  used: number;
  resetsAt: number | null;
}

const SERIES = "account = ? AND window = ? AND scope = ?";
const UPSERT = `INSERT INTO samples (account, window, scope, bucket, at, used, resetsAt) VALUES (?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET at = excluded.at, used = excluded.used, resetsAt = excluded.resetsAt
  WHERE excluded.at > samples.at`;

const bucketOf = (at: number) => Math.floor(at / BUCKET_MS);

/** Adds a fact to the history if it is a reading with a figure. */
export function addSample(sql: Sql, account: string, fact: Fact): void {
  if (fact.kind !== "reading" || fact.used === undefined) return;
  const series = [account, fact.window, fact.scope ?? ""];
  sql(UPSERT).run(...series, bucketOf(fact.at), fact.at, fact.used, fact.resetsAt ?? null);
  sql(`DELETE FROM samples WHERE ${SERIES} AND bucket < ?`).run(...series, bucketOf(fact.at) - KEEP_BUCKETS);
}

/** The history of readings, polled and passive alike. `Facts.record` feeds it. */
export class Samples {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** One window's samples since a time, the oldest first. */
  of(account: string, { window, scope = "" }: { window: string; scope?: string }, since: number): Sample[] {
    const query = `SELECT at, used, resetsAt FROM samples WHERE ${SERIES} AND bucket >= ? ORDER BY bucket`;
    return this.#database.read((sql) => sql<Sample>(query).all(account, window, scope, bucketOf(since)), []);
  }

  /** The last sample of a window at or before a time, and the first after it. */
  around(account: string, { window, scope = "" }: { window: string; scope?: string }, time: number): Sample[] {
    const side = (test: string, order: string) =>
      `SELECT * FROM (SELECT at, used, resetsAt FROM samples WHERE ${SERIES} AND ${test} ORDER BY bucket ${order} LIMIT 1)`;
    const query = `${side("bucket <= ? AND at <= ?", "DESC")} UNION ALL ${side("bucket >= ? AND at > ?", "ASC")}`;
    const values = [account, window, scope, bucketOf(time), time];
    return this.#database.read((sql) => sql<Sample>(query).all(...values, ...values), []);
  }
}
