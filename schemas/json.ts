export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value at a path in outside data, or undefined where the path leaves it. */
export function dig(value: unknown, ...path: readonly (string | number)[]): unknown {
  let found = value;
  for (const key of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, key)) return undefined;
    found = (found as JsonObject)[key];
  }
  return found;
}

export const asText = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

export const asNumber = (value: unknown) => (typeof value === "number" && Number.isFinite(value) ? value : undefined);

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const entriesOf = (value: unknown) => (isObject(value) ? Object.entries(value) : []);

/** One line of a JSON-lines stream. A line that is cut short or is no object gives undefined. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
