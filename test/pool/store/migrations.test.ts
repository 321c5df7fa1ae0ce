import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import type { Store } from "../../../src/pool/store/index.ts";
import { MIGRATIONS } from "../../../src/pool/store/migrations.ts";
import { scratchHome } from "../../support/scratch.ts";

const schemaOf = ({ database }: Store) =>
  database.transact((sql) => sql("SELECT sql FROM sqlite_schema ORDER BY name").pluck().all());

test.for(MIGRATIONS.map((_, index) => index + 1))(
  "a store of version %i opens whole, as a new one would be",
  (version) => {
    const home = scratchHome();
    const dump = readFileSync(join(import.meta.dirname, "fixtures", `${version}.sql`), "utf8");
    new Sqlite(home.write(".openclaw/state/multi-clawd/pool.sqlite", "")).exec(dump).close();
    const store = home.store();

    expect(schemaOf(store)).toEqual(schemaOf(scratchHome().store()));
    expect(store.facts.evidence().get("a")).toMatchObject({
      refusals: [{ window: "five_hour", resetsAt: 1_799_003_600_000 }],
      pin: { email: "a@example.com" },
    });
    expect(store.seats.get("agent:main:main", "opus-5")?.account).toBe("b");
    expect(store.moves.latest(9)).toMatchObject([{ fromAccount: "a", toAccount: "b" }]);
    expect(store.sessions.recent(1_799_000_000_000)).toMatchObject([{ title: "Fix the build" }]);
    expect(store.folders.all()).toEqual(["/home/user/.claude-a"]);
  },
);
