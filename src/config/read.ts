import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import JSON5 from "json5";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { codeOf, Fault, messageOf } from "../../schemas/fault.ts";
import { dig, isObject, type JsonObject, parseObject } from "../../schemas/json.ts";
import { shellWord } from "../../schemas/text.ts";
import { substitute } from "./variables.ts";

export const BLOCK_PATH = ["plugins", "entries", PLUGIN_ID, "config"] as const;

const MAX_INCLUDE_DEPTH = 10;
const MAX_INCLUDES = 1000;
const MAX_NESTING = 200;
const MAX_BYTES = 8 * 1024 * 1024;
const TOO_LARGE = `it is over ${MAX_BYTES / 1024 / 1024} MB`;

export type ReadSource = (file: string) => string;

const broken = (file: string, cause: string) =>
  new Fault(`${file} cannot be read: ${cause}`, { next: `multi-clawd config edit ${shellWord(file)}` });

/** The text of openclaw.json or of a file that it includes, byte-order mark and all. */
export function readSource(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error(TOO_LARGE);
    return readFileSync(file, "utf8");
  } catch (error) {
    throw broken(file, codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error));
  }
}

function parse(file: string, text: string): unknown {
  if (text.includes("\0")) throw broken(file, "it is UTF-16 or binary, and OpenClaw reads only UTF-8");
  try {
    // The host writes plain JSON, which the native parser reads many times faster.
    return parseObject(text) ?? JSON5.parse(text);
  } catch (error) {
    throw broken(file, messageOf(error).replace("JSON5: ", ""));
  }
}

/** As the host merges includes: objects by key, lists end to end, and otherwise the later value. */
function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!isObject(earlier) || !isObject(later)) return later;
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(later).map(([key, value]) => [key, merge(dig(earlier, key), value)])),
  };
}

/** The files that an `$include` value in `file` names. */
export function includedFiles(file: string, include: unknown): string[] {
  return [include].flat().map((path) => {
    if (typeof path !== "string") throw broken(file, "$include must be a path or a list of paths");
    return resolve(dirname(file), path);
  });
}

function load(file: string, read: ReadSource, trail: readonly string[]): unknown {
  if (trail.includes(file) || trail.length > MAX_INCLUDE_DEPTH) {
    throw broken(file, `$include goes in a circle or over ${MAX_INCLUDE_DEPTH} deep: ${[...trail, file].join(" → ")}`);
  }
  const expand = (value: unknown, depth: number): unknown => {
    if (depth > MAX_NESTING) throw broken(file, `it is nested over ${MAX_NESTING} deep`);
    if (Array.isArray(value)) return value.map((item) => expand(item, depth + 1));
    if (!isObject(value)) return value;
    const { $include, ...rest } = value;
    const own = Object.fromEntries(Object.entries(rest).map(([key, item]) => [key, expand(item, depth + 1)]));
    if ($include === undefined) return own;
    const included = includedFiles(file, $include).map((path) => load(path, read, [...trail, file]));
    return (Object.keys(own).length > 0 ? [...included, own] : included).reduce(merge, {});
  };
  return expand(parse(file, read(file)), 0);
}

/** openclaw.json with its includes merged in, and `${VAR}` as written. */
export function readAuthored(file: string, read: ReadSource = readSource): JsonObject {
  // A few small files that each include the next many times would otherwise never finish.
  let [includes, size] = [-1, 0];
  const counted: ReadSource = (path) => {
    if (++includes > MAX_INCLUDES) throw broken(file, `it has over ${MAX_INCLUDES} includes`);
    const text = read(path);
    size += text.length;
    if (size > MAX_BYTES) throw broken(file, `with its includes ${TOO_LARGE}`);
    return text;
  };
  const config = load(file, counted, []);
  if (!isObject(config)) throw broken(file, "it must hold one object, in { }");
  return config;
}

/** openclaw.json as the host sees it, with includes and `${VAR}` resolved. A missing file is an empty config. */
export const readHostConfig = (file: string, env: NodeJS.ProcessEnv): JsonObject =>
  existsSync(file) ? substitute(readAuthored(file), env) : {};

export const blockOf = (hostConfig: unknown) => dig(hostConfig, ...BLOCK_PATH);
