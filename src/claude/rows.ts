import { open } from "node:fs/promises";
import { asText, type JsonObject, parseObject } from "../../schemas/json.ts";

const [FIRST_CHUNK, LARGEST_CHUNK] = [64 * 1024, 1024 * 1024];
/** A longer row is passed over. */
export const MAX_ROW_BYTES = 32 * 1024 * 1024;

/** When a row was written, or NaN. */
export const timeOf = (row: JsonObject | undefined) => Date.parse(asText(row?.timestamp) ?? "");

/** A transcript's rows from the last to the first, reading only as far as the caller goes. */
export async function* rowsFromEnd(file: string): AsyncGenerator<JsonObject> {
  const handle = await open(file);
  try {
    let position = (await handle.stat()).size;
    let parts: Buffer[] = [];
    let bytes = 0;
    for (let chunk = FIRST_CHUNK; position > 0; chunk = Math.min(chunk * 2, LARGEST_CHUNK)) {
      const length = Math.min(position, chunk);
      position -= length;
      let { buffer } = await handle.read(Buffer.alloc(length), 0, length, position);
      for (;;) {
        const newline = buffer.lastIndexOf(10);
        bytes += buffer.length - newline;
        if (bytes <= MAX_ROW_BYTES) parts.push(buffer.subarray(newline + 1));
        if (newline < 0 && position > 0) break;
        const row = bytes <= MAX_ROW_BYTES && parseObject(Buffer.concat(parts.reverse()).toString());
        if (row) yield row;
        [parts, bytes] = [[], 0];
        if (newline < 0) break;
        buffer = buffer.subarray(0, newline);
      }
    }
  } finally {
    await handle.close();
  }
}
