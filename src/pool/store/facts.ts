import { CLOCK_SLACK_MS, type Evidence, type Fact, gatherAll, slotOf, supersedes } from "../evidence.ts";
import type { Database } from "./database.ts";
import { addSample } from "./samples.ts";

const UPSERT = `INSERT INTO facts (account, slot, at, body) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET at = excluded.at, body = excluded.body
  WHERE (excluded.at, excluded.body) > (facts.at, facts.body)`;

/** A pin is the user's word. Every other fact can be seen again. */
const REDATE_PINS =
  "UPDATE facts SET at = @now, body = json_set(body, '$.at', @now) WHERE slot = 'pin' AND at > @limit";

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

  /** Once the clock has been set back, a fact dated in the future would outrank all that is seen until then. */
  forgetFuture(now: number): void {
    const limit = now + CLOCK_SLACK_MS;
    this.evidence();
    if (!this.#rows.some(({ fact }) => fact.at > limit)) return;
    this.#database.write((sql) => {
      sql(REDATE_PINS).run({ now, limit });
      for (const table of ["facts", "samples"]) sql(`DELETE FROM ${table} WHERE at > ?`).run(limit);
    });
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
