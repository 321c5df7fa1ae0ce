import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import JSON5 from "json5";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { Fault, messageOf } from "../../schemas/fault.ts";
import { dig, isObject, type JsonObject } from "../../schemas/json.ts";

export const BLOCK_PATH = ["plugins", "entries", PLUGIN_ID, "config"] as const;

const MAX_INCLUDE_DEPTH = 10;

function parseFile(file: string): unknown {
  try {
    return JSON5.parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new Fault(`${file} cannot be read: ${messageOf(error).replace("JSON5: ", "")}`, { cause: error });
  }
}

/** As the host merges includes: objects by key, lists end to end, and otherwise the later value. */
function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!isObject(earlier) || !isObject(later)) return later;
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(later).map(([key, value]) => [key, merge(earlier[key], value)])),
  };
}

function expand(value: unknown, trail: readonly string[], env: NodeJS.ProcessEnv): unknown {
  if (typeof value === "string") {
    return value.replace(/\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g, (whole, escaped, name) =>
      escaped ? whole.slice(1) : env[name] || whole,
    );
  }
  if (Array.isArray(value)) return value.map((item) => expand(item, trail, env));
  if (!isObject(value)) return value;
  const { $include, ...rest } = value;
  const own = Object.fromEntries(Object.entries(rest).map(([key, item]) => [key, expand(item, trail, env)]));
  if ($include === undefined) return own;
  const included = [$include]
    .flat()
    .map((path) => load(resolve(dirname(trail.at(-1) ?? "."), String(path)), trail, env));
  return (Object.keys(own).length > 0 ? [...included, own] : included).reduce(merge, {});
}

function load(file: string, trail: readonly string[], env: NodeJS.ProcessEnv): unknown {
  if (trail.includes(file) || trail.length > MAX_INCLUDE_DEPTH) {
    throw new Fault(`$include goes in a circle or over ${MAX_INCLUDE_DEPTH} deep: ${[...trail, file].join(" → ")}`);
  }
  return expand(parseFile(file), [...trail, file], env);
}

/** openclaw.json as the host sees it, with includes and `${VAR}` resolved. A missing file is an empty config. */
export function readHostConfig(file: string, env: NodeJS.ProcessEnv): JsonObject {
  const config = existsSync(file) ? load(file, [], env) : {};
  if (!isObject(config)) throw new Fault(`${file} must hold one object, in { }`);
  return config;
}

export const blockOf = (hostConfig: unknown) => dig(hostConfig, ...BLOCK_PATH);
