import { createReadStream } from "node:fs";
import { MAX_ROW_BYTES } from "./rows.ts";

const CHUNK_BYTES = 1024 * 1024;

/**
 * A transcript's lines from the first, in batches and as bytes, so that a caller can pass over most of them without
 * decoding. A line longer than `MAX_ROW_BYTES` is left out.
 */
export async function* lineBatches(file: string): AsyncGenerator<Buffer[]> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const last = chunk.subarray(start, end);
      if (bytes + last.length <= MAX_ROW_BYTES) lines.push(bytes > 0 ? Buffer.concat([...parts, last]) : last);
      [parts, bytes, start] = [[], 0, end + 1];
    }
    bytes += chunk.length - start;
    if (bytes <= MAX_ROW_BYTES) parts.push(chunk.subarray(start));
    yield lines;
  }
  if (bytes > 0 && bytes <= MAX_ROW_BYTES) yield [Buffer.concat(parts)];
}
