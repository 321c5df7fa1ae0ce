import { asList, asText, type JsonObject } from "../../../schemas/json.ts";
import { type Argument, flagValue, hasFlag } from "../../claude/arguments.ts";

export interface Renderer {
  /** Takes each line of stream-json, with its record if it is one, and gives the text to print for it. */
  line(line: string, record: JsonObject | undefined): string;
  /** What is left to print when `claude` has ended. */
  end(): string;
}

function textOf(result: JsonObject): string {
  if (result.structured_output !== undefined) return JSON.stringify(result.structured_output);
  if (result.subtype === "success") return asText(result.result) ?? "";
  return `Error: ${asList(result.errors).join("\n") || result.subtype}`;
}

/**
 * `claude` always runs with stream-json, since only that tells a limit from an answer. This gives back the format that
 * the user asked for.
 */
export function rendererFor(args: readonly Argument[]): Renderer {
  const format = flagValue(args, "--output-format") ?? "text";
  const isVerbose = hasFlag(args, "--verbose");
  const lines: string[] = [];
  let hasStarted = false;
  /** Work in the background ends in one more result, and JSON is still one value. */
  let result: string | undefined;
  return {
    line(line, record) {
      if (format === "stream-json" || !record) return `${line}\n`;
      if (format === "json" && isVerbose) lines.push(line);
      hasStarted ||= record.subtype === "init";
      // What stops `claude` from starting is on standard error already.
      if (record.type !== "result" || (record.is_error && !hasStarted)) return "";
      const gap = result ? "\n" : "";
      result = line;
      return format === "json" ? "" : gap + textOf(record).replace(/\n?$/, "\n");
    },
    end: () => (format === "json" && result ? `${isVerbose ? `[${lines}]` : result}\n` : ""),
  };
}
