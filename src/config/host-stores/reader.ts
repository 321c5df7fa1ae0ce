import { readFileSync, statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import JSON5 from "json5";
import { codeOf, messageOf } from "../../../schemas/fault.ts";
import { parseObject } from "../../../schemas/json.ts";

/** A store that is there but could not be read. */
export interface Unread {
  file: string;
  cause: string;
}

const MAX_JSON_BYTES = 256 * 1024 * 1024;

/** Reads OpenClaw's own stores and never writes to them. A missing one gives undefined; a faulty one is noted too. */
export class HostReader {
  readonly unread: Unread[] = [];

  /** The columns of each row that a query gives. */
  rows<Row extends unknown[]>(file: string, query: string): Row[] | undefined {
    return this.attempt(file, () => {
      const sqlite = new Sqlite(file, { readonly: true, fileMustExist: true, timeout: 2000 });
      try {
        return sqlite.prepare(query).raw().all() as Row[];
      } finally {
        sqlite.close();
      }
    });
  }

  json(file: string): unknown {
    return this.attempt(file, () => {
      if (statSync(file).size > MAX_JSON_BYTES) throw new Error("it is over 256 MB");
      const text = readFileSync(file, "utf8");
      return parseObject(text) ?? JSON5.parse(text);
    });
  }

  attempt<T>(file: string, read: () => T): T | undefined {
    try {
      return statSync(file, { throwIfNoEntry: false }) && read();
    } catch (error) {
      if (codeOf(error) !== "ENOTDIR") this.unread.push({ file, cause: messageOf(error).replace("JSON5: ", "") });
      return undefined;
    }
  }
}
