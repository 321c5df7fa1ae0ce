/** Entry n takes the store from version n to n + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE facts (
    account TEXT NOT NULL, slot TEXT NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (account, slot)
  ) WITHOUT ROWID;

  CREATE TABLE samples (
    account TEXT NOT NULL, window TEXT NOT NULL, scope TEXT NOT NULL, bucket INTEGER NOT NULL,
    at INTEGER NOT NULL, used REAL NOT NULL, resetsAt INTEGER,
    PRIMARY KEY (account, window, scope, bucket)
  ) WITHOUT ROWID;

  CREATE TABLE attempts (kind TEXT NOT NULL, account TEXT NOT NULL, at INTEGER NOT NULL, problem TEXT);
  CREATE INDEX attempts_by_account ON attempts (kind, account, at);
  CREATE INDEX attempts_by_time ON attempts (at);

  CREATE TABLE leases (
    name TEXT PRIMARY KEY, holder TEXT NOT NULL, role TEXT NOT NULL, pid INTEGER NOT NULL, renewedAt INTEGER NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE deliveries (
    route TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (route, key)
  ) WITHOUT ROWID;
  CREATE TABLE key_checks (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE seats (
    conversation TEXT NOT NULL, model TEXT NOT NULL, account TEXT NOT NULL, origin TEXT NOT NULL,
    since INTEGER NOT NULL, lastAt INTEGER NOT NULL,
    PRIMARY KEY (conversation, model)
  ) WITHOUT ROWID;
  CREATE INDEX seats_by_time ON seats (lastAt);

  CREATE TABLE turns (hour INTEGER PRIMARY KEY, count INTEGER NOT NULL);

  CREATE TABLE sessions (
    id TEXT NOT NULL, conversation TEXT NOT NULL, title TEXT, folder TEXT NOT NULL, account TEXT NOT NULL, project TEXT,
    pid INTEGER NOT NULL, socket TEXT NOT NULL, attachable INTEGER NOT NULL,
    startedAt INTEGER NOT NULL, lastAt INTEGER NOT NULL, endedAt INTEGER,
    PRIMARY KEY (id, conversation)
  ) WITHOUT ROWID;
  CREATE INDEX sessions_by_end ON sessions (endedAt);

  CREATE TABLE folders (folder TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE TABLE moves (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, conversation TEXT NOT NULL, origin TEXT NOT NULL, model TEXT NOT NULL,
    fromAccount TEXT NOT NULL, toAccount TEXT NOT NULL, reason TEXT NOT NULL,
    fromFiveHour REAL, fromWeekly REAL, toFiveHour REAL, toWeekly REAL
  );
  `,
];
