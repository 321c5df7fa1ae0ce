// Replacing a file whole or not at all. The library makes one `write` call and ignores its count, so on a disk that
// fills up it would put a cut file in place. Node's own `writeFile` fills its temporary file instead.
import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";

/** Without a mode, the file keeps the one that it has. A link is followed. */
interface Options {
  mode?: number;
}

export const replaceFile = (file: string, data: string | Buffer, options: Options = {}) =>
  writeFileAtomic(file, "", { ...options, tmpfileCreated: (temporary) => writeFile(temporary, data) });

export const replaceFileSync = (file: string, data: string | Buffer, options: Options = {}) =>
  writeFileAtomic.sync(file, "", { ...options, tmpfileCreated: (temporary) => writeFileSync(temporary, data) });
