import type Sqlite from "better-sqlite3";
import { codeOf, Fault, messageOf } from "../../../schemas/fault.ts";
import { inodeOf, knownVersion, openFile, setAside } from "./file.ts";

export interface StoreOptions {
  /** How long to wait for another process's lock. The gateway passes 0. */
  waitMs: number;
  /** Called once for each distinct fault that `read` and `write` absorb. */
  onFault: (message: string) => void;
}

/** Returns the prepared statement for some SQL. */
export type Sql = <Row = unknown>(source: string) => Sqlite.Statement<unknown[], Row>;

const RETRY_MS = 250;
const MAX_UNWRITTEN = 10_000;
/** Short waits for the lock are normal, so only a lock held through this many retries is a fault. */
const PATIENCE = 8;

const isBusy = (error: unknown) => /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(codeOf(error) ?? "");
const isCorrupt = (error: unknown) => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "");

/** The shared SQLite file. `read` and `write` never throw, since bookkeeping must not cost a turn; `transact` does. */
export class Database {
  readonly file: string;
  readonly #options: StoreOptions;
  #open: { sqlite: Sqlite.Database; sql: Sql; inode: bigint | undefined } | undefined;
  #unwritten: ((sql: Sql) => void)[] = [];
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  #reported = "";
  #changes = 0;

  constructor(file: string, options: StoreOptions) {
    this.file = file;
    this.#options = options;
  }

  read<T>(query: (sql: Sql) => T, fallback: T): T {
    try {
      return this.#use(({ sql }) => query(sql));
    } catch (error) {
      if (!isBusy(error)) this.#report(error);
      return fallback;
    }
  }

  /** Applies a change now if it can, and otherwise keeps trying in the background. */
  write(change: (sql: Sql) => void): void {
    if (this.#unwritten.push(change) > MAX_UNWRITTEN) this.#unwritten.shift();
    if (!this.#retry) this.#flush();
  }

  /** A change whose outcome the caller needs: all of it happens now, or it throws. */
  transact<T>(change: (sql: Sql) => T): T {
    try {
      return this.#commit(change);
    } catch (error) {
      throw new Fault(this.#describe(error), { cause: error, next: "multi-clawd doctor" });
    }
  }

  get isWritten(): boolean {
    return this.#unwritten.length === 0;
  }

  /** Changes whenever any process has written; undefined while the store cannot be read. */
  revision(): string | undefined {
    return this.read((sql) => `${sql("PRAGMA data_version").pluck().get()}:${this.#changes}`, undefined);
  }

  close(): void {
    if (!this.isWritten) this.#flush();
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#disconnect();
  }

  #commit<T>(change: (sql: Sql) => T): T {
    const checked = (sql: Sql) => {
      // A newer release may have migrated the store since this process opened it.
      knownVersion(sql("PRAGMA user_version").pluck().get(), this.file);
      return change(sql);
    };
    const result = this.#use(({ sqlite, sql }) => sqlite.transaction(checked).immediate(sql));
    this.#changes += 1;
    return result;
  }

  #flush(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    try {
      this.#commit((sql) => {
        for (const change of this.#unwritten) this.#apply(change, sql);
      });
      this.#unwritten = [];
      this.#failures = 0;
      this.#reported = "";
    } catch (error) {
      this.#failures += 1;
      if (!isBusy(error) || this.#options.waitMs > 0 || this.#failures >= PATIENCE) this.#report(error);
      this.#retry = setTimeout(() => this.#flush(), RETRY_MS * Math.min(this.#failures, 40)).unref();
    }
  }

  /** A change that the store can never take must not hold up those behind it. */
  #apply(change: (sql: Sql) => void, sql: Sql): void {
    try {
      change(sql);
    } catch (error) {
      if (/^SQLITE_(?!CONSTRAINT|TOOBIG)/.test(codeOf(error) ?? "")) throw error;
      this.#options.onFault(`The store refused one change: ${messageOf(error)}`);
    }
  }

  #use<T>(action: (open: { sqlite: Sqlite.Database; sql: Sql }) => T): T {
    try {
      return action(this.#connect());
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      this.#disconnect();
      this.#options.onFault(`The store was corrupt. It is now at ${setAside(this.file)}, and a new one has begun.`);
      return action(this.#connect());
    }
  }

  #connect() {
    // Another process may have set the file aside, or the user deleted it.
    if (this.#open && (this.#open.sqlite.inTransaction || this.#open.inode === inodeOf(this.file))) return this.#open;
    this.#disconnect();
    const sqlite = openFile(this.file, this.#options.waitMs);
    const prepared = new Map<string, Sqlite.Statement>();
    const sql = (source: string) => {
      if (!prepared.has(source)) prepared.set(source, sqlite.prepare(source));
      return prepared.get(source);
    };
    this.#changes += 1;
    this.#open = { sqlite, sql: sql as Sql, inode: inodeOf(this.file) };
    return this.#open;
  }

  #disconnect(): void {
    this.#open?.sqlite.close();
    this.#open = undefined;
  }

  #describe(error: unknown): string {
    return error instanceof Fault ? error.message : `The store ${this.file} cannot be used: ${messageOf(error)}`;
  }

  #report(error: unknown): void {
    const message = this.#describe(error);
    if (message !== this.#reported) this.#options.onFault(message);
    this.#reported = message;
  }
}
