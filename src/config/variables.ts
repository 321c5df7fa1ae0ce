import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { asText, dig, isObject, type JsonObject } from "../../schemas/json.ts";
import { findPaths } from "./paths.ts";

/** A copy of a value with each text in it changed. */
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

/** Resolves `${VAR}` as the gateway does: from the environment, then OpenClaw's `.env`, then the config's own `env`. */
export function substituter(authored: JsonObject, env: NodeJS.ProcessEnv): (text: string) => string {
  let dotEnv: NodeJS.Dict<string> | undefined;
  const readDotEnv = () => {
    const file = join(findPaths(env).openclawDir, ".env");
    return existsSync(file) ? parseEnv(new TextDecoder().decode(readFileSync(file))) : {};
  };
  const lookUp = (name: string) => {
    dotEnv ??= readDotEnv();
    return env[name] || dotEnv[name] || asText(dig(authored, "env", name) ?? dig(authored, "env", "vars", name));
  };
  return (text) =>
    text.replace(/\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g, (whole, escaped, name) =>
      escaped ? whole.slice(1) : (lookUp(name) ?? whole),
    );
}

export const substitute = (authored: JsonObject, env: NodeJS.ProcessEnv) =>
  mapTexts(authored, substituter(authored, env)) as JsonObject;
