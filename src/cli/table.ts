import { stripVTControlCharacters } from "node:util";
import { paint, plain, print } from "./print.ts";

export interface Column {
  title: string;
  align?: "right";
}

/** Text whose every character takes one cell. Only other text is worth the start-up cost of the Unicode tables. */
const NARROW = /^[\n -~\u00a1-\u00ac\u00ae-\u024f–—…→█░✓✗\ufffd]*$/;

const GAP = "  ";

/** The terminal's width. Output to a pipe is not fitted, unless COLUMNS asks for it. */
export const screenWidth = (env: NodeJS.ProcessEnv) =>
  process.stdout.columns || Number(env.COLUMNS) || Number.POSITIVE_INFINITY;

async function measurerFor(texts: readonly string[]): Promise<(text: string) => number> {
  if (NARROW.test(stripVTControlCharacters(texts.join("")))) return (text) => stripVTControlCharacters(text).length;
  return (await import("string-width")).default;
}

/** Text folded at spaces to fit `width`, with `indent` before every line but the first. */
export async function wrap(text: string, width: number, indent = ""): Promise<string> {
  if ((await measurerFor([text]))(text) <= width) return text;
  const { default: wrapAnsi } = await import("wrap-ansi");
  return wrapAnsi(text, Math.max(10, width - indent.length), { hard: true }).replaceAll("\n", `\n${indent}`);
}

/** Prints a sentence, which may hold text from outside, folded to the screen. */
export const say = async (text: string, env: NodeJS.ProcessEnv) => print(await wrap(plain(text), screenWidth(env)));

/** Lines of `label  value`, the values folded to fit. Those without a value are left out. */
export async function fields(pairs: readonly (readonly [string, string | undefined])[], width: number, indent = "") {
  const shown = pairs.filter(([, value]) => value);
  const labelWidth = Math.max(...shown.map(([label]) => label.length));
  const hang = indent + " ".repeat(labelWidth) + GAP;
  const lines = shown.map(async ([label, value = ""]) => {
    const folded = await wrap(value, Math.max(10, width - hang.length));
    return indent + paint("dim", label.padEnd(labelWidth)) + GAP + folded.replaceAll("\n", `\n${hang}`);
  });
  return (await Promise.all(lines)).join("\n");
}

/** The last column folds, as long as it keeps this much. */
const MIN_FOLDED = 24;

/**
 * Rows under their titles. Nothing is ever cut: where `width` is too little, the last column folds, and failing that
 * each row becomes a block of labelled lines, or `narrow` draws them. Cells may be painted; text from outside must have
 * been through `plain`.
 */
export async function table(
  columns: readonly (string | Column)[],
  rows: readonly (readonly string[])[],
  width: number,
  narrow?: () => Promise<string>,
): Promise<string> {
  const specs = columns.map((column): Column => (typeof column === "string" ? { title: column } : column));
  const titles = specs.map(({ title }) => title);
  const lines = [titles.map((title) => paint("dim", title)), ...rows];
  const measure = await measurerFor(lines.flat());
  const sizes = lines.map((line) => line.map(measure));
  const widths = specs.map((_, at) => sizes.reduce((most, line) => Math.max(most, line[at] ?? 0), 0));
  const last = specs.length - 1;
  const lead = widths.slice(0, last).reduce((sum, own) => sum + own + GAP.length, 0);

  if (lead + Math.min(widths[last] ?? 0, MIN_FOLDED) > width) {
    if (narrow) return narrow();
    const blocks = rows.map(async ([head = "", ...rest]) => {
      const pairs = rest.map((cell, at) => [titles[at + 1] ?? "", cell] as const);
      return `${await wrap(paint("bold", head), width)}\n${await fields(pairs, width, GAP)}`;
    });
    return (await Promise.all(blocks)).join("\n\n");
  }

  const drawn = lines.map(async (line, row) => {
    const cells = specs.map(({ align }, at) => {
      const padding = " ".repeat((widths[at] ?? 0) - (sizes[row]?.[at] ?? 0));
      return align ? padding + (line[at] ?? "") : (line[at] ?? "") + padding;
    });
    if (lead + (widths[last] ?? 0) > width) {
      cells[last] = (await wrap(line[last] ?? "", width - lead)).replaceAll("\n", `\n${" ".repeat(lead)}`);
    }
    return cells.join(GAP).trimEnd();
  });
  return (await Promise.all(drawn)).join("\n");
}
