// A later release whose migration empties a table and then never ends: node migrator.ts <file>
import { openFile } from "../../../src/pool/store/file.ts";
import { MIGRATIONS } from "../../../src/pool/store/migrations.ts";

(MIGRATIONS as string[]).push(`
  DELETE FROM facts;
  CREATE TABLE novel AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n`);
openFile(process.argv[2], 2000);
