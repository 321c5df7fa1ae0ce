import { styleText } from "node:util";
import { plain, plainJson } from "../../schemas/text.ts";

type Style = Parameters<typeof styleText>[0];

export { plain };

/** Colour, where stdout is a terminal and NO_COLOR is not set. */
export const paint = (style: Style, text: string) =>
  process.stdout.isTTY || process.env.FORCE_COLOR ? styleText(style, text, { stream: process.stdout }) : text;

export const print = (text = "") => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown, indent = 2) => print(plainJson(value, indent));

function printToStderr(style: Style, label: string, message: string): void {
  const text = message.split("\n").map(plain).join("\n");
  process.stderr.write(`${styleText(style, label, { stream: process.stderr })} ${text}\n`);
}

export const warn = (message: string) => printToStderr("yellow", "warning:", message);

export function printError(message: string, next: string): void {
  printToStderr("red", "error:", message);
  printToStderr("dim", "next:", next);
}

/** For `addHelpText("after", …)`. */
export const examples = (...lines: string[]) =>
  `\nExamples:\n${lines.map((line) => `  multi-clawd ${line}`).join("\n")}`;
