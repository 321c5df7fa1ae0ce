import type { Database } from "./database.ts";

const KEEP_MS = 30 * 86_400_000;

/** One conversation in one `multi-clawd run`. After `/clear` or `/resume` the same run has another row. */
export interface SessionRow {
  /** Names the run. */
  id: string;
  /** Claude Code's session id. */
  conversation: string;
  title: string | null;
  /** The working directory. */
  folder: string;
  account: string;
  project: string | null;
  /** The supervisor, and where it listens. */
  pid: number;
  socket: string;
  attachable: boolean;
  startedAt: number;
  lastAt: number;
  /** Stays null if the supervisor is killed, so use `listSessions` to tell what is running. */
  endedAt: number | null;
}

type Stored = Omit<SessionRow, "attachable"> & { attachable: number };

const COLUMNS = [
  ...["id", "conversation", "title", "folder", "account", "project"],
  ...["pid", "socket", "attachable", "startedAt", "lastAt", "endedAt"],
];

/** Terminal sessions of the last 30 days. */
export class Sessions {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  set(session: SessionRow): void {
    const row: Stored = { ...session, attachable: Number(session.attachable) };
    this.#database.write((sql) => {
      sql(`REPLACE INTO sessions (${COLUMNS}) VALUES (${COLUMNS.map((name) => `@${name}`)})`).run(row);
      sql("DELETE FROM sessions WHERE endedAt < ?").run(row.lastAt - KEEP_MS);
    });
  }

  remove({ id, conversation }: Pick<SessionRow, "id" | "conversation">): void {
    this.#database.write((sql) => sql("DELETE FROM sessions WHERE id = ? AND conversation = ?").run(id, conversation));
  }

  /** The latest first. */
  recent(now: number): SessionRow[] {
    const query = "SELECT * FROM sessions WHERE endedAt IS NULL OR endedAt >= ? ORDER BY lastAt DESC";
    const rows = this.#database.read((sql) => sql<Stored>(query).all(now - KEEP_MS), []);
    return rows.map((row) => ({ ...row, attachable: row.attachable === 1 }));
  }
}
