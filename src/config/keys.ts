// Settings by name, as the schema describes them.
import { type TSchema, Type } from "@sinclair/typebox";
import { closest } from "fastest-levenshtein";
import JSON5 from "json5";
import { ConfigBlock } from "../../schemas/config/index.ts";
import { Fault } from "../../schemas/fault.ts";
import { asList, dig } from "../../schemas/json.ts";
import type { ConfigKeys } from "../../schemas/output/config.ts";
import { expectation } from "./prune.ts";

const wrong = (message: string) => new Fault(message, { call: true, next: "multi-clawd config keys" });

export function listKeys(schema: TSchema = ConfigBlock, key = ""): ConfigKeys["keys"] {
  const own = schema.description
    ? [{ key, type: expectation(schema), description: schema.description, default: schema.default }]
    : [];
  const [inner, prefix] = schema.items ? [schema.items, `${key}[].`] : [schema, key && `${key}.`];
  return [
    ...own,
    ...Object.entries<TSchema>(inner.properties ?? {}).flatMap(([name, child]) => listKeys(child, prefix + name)),
  ];
}

/** In a list, `[1]` or `.1` is a position from 0, as in messages, and a word is an entry's id or name. */
export function findKey(key: string, block: unknown): { path: (string | number)[]; schema: TSchema } {
  const path: (string | number)[] = [];
  let schema: TSchema = ConfigBlock;
  for (const step of key.split(/[.[\]]+/).filter(Boolean)) {
    if (schema.items) {
      const list = asList(dig(block, ...path));
      const named = list.findIndex((entry) => (dig(entry, "id") ?? dig(entry, "name")) === step);
      const index = named < 0 && /^\d+$/.test(step) ? Number(step) : named;
      if (index < 0 || index > list.length) throw wrong(`${path.join(".")} has no entry ${step}`);
      path.push(index);
      schema = schema.items;
    } else if (dig(schema, "properties", step) || dig(block, ...path, step) !== undefined) {
      // A mistyped key that is in the file can be named too, so that it can be unset.
      path.push(step);
      schema = schema.properties?.[step] ?? Type.Unknown();
    } else {
      const known = listKeys().map((entry) => entry.key);
      throw wrong(
        `${key} is not a known key; did you mean ${known.find((one) => one.endsWith(`.${key}`)) ?? closest(key, known)}?`,
      );
    }
  }
  if (path.length === 0) throw wrong("Name a key");
  return { path, schema };
}

/** What is not of the key's type stays text, for the schema to refuse by name. */
export function parseValue(schema: TSchema, text: string): unknown {
  if (text.includes("sk-ant-"))
    throw new Fault("That is a secret, and the config holds none", {
      call: true,
      next: "multi-clawd add --token-file",
    });
  if (schema.type === "string") return text;
  if (schema.items && !text.trimStart().startsWith("[")) {
    return text.split(",").flatMap((item) => (item.trim() ? [parseValue(schema.items, item.trim())] : []));
  }
  try {
    return JSON5.parse(text);
  } catch {
    return text;
  }
}
