import { type Evidence, type Fact, gatherAll, slotOf, supersedes } from "../evidence.ts";
import type { Database } from "./database.ts";
import { addSample } from "./samples.ts";

const UPSERT = `INSERT INTO facts (account, slot, at, body) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET at = excluded.at, body = excluded.body
  WHERE (excluded.at, excluded.body) > (facts.at, facts.body)`;

type Row = { account: string; body: string };

/** Evidence about accounts. A fact counts in this process at once, even while the store cannot take it. */
export class Facts {
  readonly #database: Database;
  readonly #unwritten = new Map<string, { account: string; fact: Fact }>();
  #rows: { account: string; fact: Fact }[] = [];
  #cache: { revision: string | undefined; evidence: ReadonlyMap<string, Evidence> } | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  record(account: string, facts: readonly Fact[]): void {
    if (facts.length === 0) return;
    for (const fact of facts) {
      const key = `${account} ${slotOf(fact)}`;
      if (supersedes(fact, this.#unwritten.get(key)?.fact)) this.#unwritten.set(key, { account, fact });
    }
    this.#cache = undefined;
    this.#database.write((sql) => {
      for (const fact of facts) {
        sql(UPSERT).run(account, slotOf(fact), fact.at, JSON.stringify(fact));
        addSample(sql, account, fact);
      }
    });
    if (this.#database.isWritten) this.#unwritten.clear();
  }

  /** Evidence by account id. An account of which nothing is known is absent. */
  evidence(): ReadonlyMap<string, Evidence> {
    const revision = this.#database.revision();
    if (this.#cache && this.#cache.revision === revision) return this.#cache.evidence;
    if (this.#database.isWritten) this.#unwritten.clear();
    this.#rows = this.#database.read(
      (sql) =>
        sql<Row>("SELECT account, body FROM facts")
          .all()
          .map(({ account, body }) => ({ account, fact: JSON.parse(body) as Fact })),
      this.#rows,
    );
    const byAccount = Map.groupBy([...this.#rows, ...this.#unwritten.values()], ({ account }) => account);
    const evidence = gatherAll(new Map([...byAccount].map(([id, rows]) => [id, rows.map(({ fact }) => fact)])));
    this.#cache = { revision, evidence };
    return evidence;
  }
}
