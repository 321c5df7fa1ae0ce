import type { Static, TSchema } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { closest } from "fastest-levenshtein";
import { isObject } from "../../schemas/json.ts";

export interface Problem {
  /** Such as `accounts[1].configDir`. */
  path: string;
  message: string;
  /** The account that this keeps from running. */
  account?: string;
  /** `unknown-key` and `ignored` leave only the value out; `invalid` also the list entry that holds it. */
  kind: "unknown-key" | "ignored" | "invalid";
}

const NAMES: Record<string, string> = {
  object: "an object",
  array: "a list",
  boolean: "true or false",
  string: "text",
};

export function expectation(schema: TSchema): string {
  const least = schema.minimum === undefined ? "" : `, ${schema.minimum} or more`;
  return schema.expected ?? NAMES[schema.type] ?? (schema.type ? `a number${least}` : "of another form");
}

/**
 * The part of a value that fits its schema, with a problem for each part that does not. Messages never quote a value,
 * which could be a misplaced secret. A list entry goes whole or not at all, and leaves a gap so that positions hold.
 */
export function prune<T extends TSchema>(
  schema: T,
  value: unknown,
  path: string,
  problems: Problem[],
): Static<T> | undefined {
  if (schema.type === "array" && Array.isArray(value)) {
    return value.map((item, index) => {
      const before = problems.length;
      const kept = prune(schema.items, item, `${path}[${index}]`, problems);
      return problems.slice(before).some(({ kind }) => kind === "invalid") ? undefined : kept;
    });
  }
  if (schema.properties && isObject(value)) {
    const known = Object.keys(schema.properties);
    const required: string[] = schema.required ?? [];
    const kept: Record<string, unknown> = {};
    for (const key of new Set([...Object.keys(value), ...required])) {
      const at = path ? `${path}.${key}` : key;
      if (!known.includes(key)) {
        problems.push({
          path: at,
          kind: "unknown-key",
          message: `is not a known key; did you mean ${closest(key, known)}?`,
        });
        continue;
      }
      const before = problems.length;
      const item = prune(schema.properties[key], value[key], at, problems);
      if (schema.dispensable?.includes(key)) for (const problem of problems.slice(before)) problem.kind = "ignored";
      if (item !== undefined) kept[key] = item;
    }
    return required.every((key) => key in kept) ? kept : undefined;
  }
  if (Check(schema, value)) return value;
  problems.push({
    path,
    kind: "invalid",
    message: value === undefined ? "is missing" : `must be ${expectation(schema)}`,
  });
  return undefined;
}

export const describeProblem = ({ path, message, account }: Problem) =>
  `${account ? `account ${account}: ` : ""}${path || "the config block"} ${message}`;
