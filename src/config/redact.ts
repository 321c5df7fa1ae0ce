import { isObject } from "../../schemas/json.ts";

const SECRET_NAME = /(token|secret|password|api_?key|authorization|credentials?)$/i;
const SECRET_TEXT = /\bsk-[\w-]{16,}/g;

/** A config value that is safe to show, even where a user has pasted a secret into it. */
export function redact(value: unknown, name: string | number = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => redact(item, name));
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redact(item, key)]));
  if (typeof value !== "string") return value;
  return SECRET_NAME.test(String(name)) && !/^\$\{\w+\}$/.test(value)
    ? "(hidden)"
    : value.replace(SECRET_TEXT, "(hidden)");
}
