import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { TypeCompiler } from "@sinclair/typebox/compiler";
import { codeOf, Fault, messageOf } from "../../../schemas/fault.ts";
import { Workload } from "../../../schemas/workload.ts";

const MAX_BYTES = 256 * 2 ** 20;

const faultIn = (file: string, problem: string, cause?: unknown) =>
  new Fault(`${file} ${problem}`, { cause, next: "multi-clawd simulate --help" });

async function readJson(file: string): Promise<unknown> {
  const stream = createReadStream(file, { end: MAX_BYTES });
  const source = await text(stream).catch((error) => {
    throw faultIn(file, codeOf(error) === "ENOENT" ? "does not exist" : `cannot be read (${codeOf(error)})`, error);
  });
  if (stream.bytesRead > MAX_BYTES) throw faultIn(file, "is over 256 MB");
  try {
    return JSON.parse(source);
  } catch (error) {
    throw faultIn(file, `is not JSON in UTF-8: ${messageOf(error)}`, error);
  }
}

export async function readWorkload(file: string): Promise<Workload> {
  const value = await readJson(file);
  const checker = TypeCompiler.Compile(Workload);
  if (!checker.Check(value)) {
    const { path = "", schema, value: found } = checker.Errors(value).First() ?? {};
    const place =
      path
        .replace(/\/(\d+)/g, "[$1]")
        .replaceAll("/", ".")
        .slice(1) || "the file";
    const quoted = typeof found === "string" && schema?.type === "number" ? ", without quotes" : "";
    const problem = found === undefined ? "is missing" : `must be ${schema?.expected}${quoted}`;
    throw faultIn(file, `is not a workload: ${place} ${problem}`);
  }
  const twice = value.accounts.find(({ id }, index) => value.accounts.findIndex((other) => other.id === id) < index);
  if (twice) throw faultIn(file, `is not a workload: two accounts have the id ${twice.id}`);
  return value;
}
