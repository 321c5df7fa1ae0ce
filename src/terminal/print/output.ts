import { asList, asText, type JsonObject } from "../../../schemas/json.ts";
import { type Argument, flagValue, hasFlag } from "../../claude/arguments.ts";

/** Takes each line of stream-json, with its record if it is one, and gives the text to print for it. */
export type Render = (line: string, record: JsonObject | undefined) => string;

function textOf(result: JsonObject): string {
  if (result.structured_output !== undefined) return JSON.stringify(result.structured_output);
  if (result.subtype === "success") return asText(result.result) ?? "";
  return `Error: ${asList(result.errors).join("\n") || result.subtype}`;
}

/**
 * `claude` always runs with stream-json, since only that tells a limit from an answer. This gives back the format that
 * the user asked for.
 */
export function rendererFor(args: readonly Argument[]): Render {
  const format = flagValue(args, "--output-format") ?? "text";
  const lines: string[] = [];
  return (line, record) => {
    if (format === "stream-json" || !record) return `${line}\n`;
    if (format === "json" && hasFlag(args, "--verbose")) lines.push(line);
    if (record.type !== "result") return "";
    if (format === "json") return lines.length > 0 ? `[${lines.splice(0)}]\n` : `${line}\n`;
    return textOf(record).replace(/\n?$/, "\n");
  };
}
