// Changes to a JSON5 text that touch nothing but the member concerned, and follow the layout around it.
import type { Member, Node, Span } from "./outline.ts";

const cut = (text: string, { start, end }: Span, insert = "") => text.slice(0, start) + insert + text.slice(end);
const put = (text: string, at: number, insert: string) => cut(text, { start: at, end: at }, insert);

const lineStart = (text: string, at: number) => text.lastIndexOf("\n", at - 1) + 1;
const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";
const opensLine = (text: string, at: number) => /^[ \t]*$/.test(text.slice(lineStart(text, at), at));
const newlineOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");
const indentUnit = (text: string) => /^[ \t]+(?=["'\w$])/m.exec(text)?.[0] ?? "  ";

/** A value over several lines at an indent, or on one line without. */
function render(text: string, value: unknown, indent: string | undefined): string {
  const json = JSON.stringify(value, null, indentUnit(text));
  if (indent === undefined) return json.replace(/\n\s*/g, " ");
  return json.replaceAll("\n", newlineOf(text) + indent);
}

export const replaceValue = (text: string, node: Node, value: unknown) =>
  cut(text, node, render(text, value, indentAt(text, node.start)));

export const replaceKey = (text: string, key: Span, name: string) => cut(text, key, JSON.stringify(name));

/** Adds a member before the one at `index`, or last. `key` is for an object. */
export function insertMember(text: string, parent: Node, index: number, key: string | undefined, value: unknown) {
  const newline = newlineOf(text);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const next = parent.members[index];
  const neighbour = next ?? parent.members.at(-1);
  if (!neighbour) {
    const outer = indentAt(text, parent.start);
    const indent = outer + indentUnit(text);
    const start = text.slice(0, parent.end - 1).trimEnd().length;
    const lines = `${newline}${indent}${label}${render(text, value, indent)}${newline}${outer}`;
    return cut(text, { start, end: parent.end - 1 }, lines);
  }
  const indent = opensLine(text, neighbour.start) ? indentAt(text, neighbour.start) : undefined;
  const member = label + render(text, value, indent);
  const gap = indent === undefined ? " " : newline + indent;
  if (next) return put(text, next.start, `${member},${gap}`);

  // On a line of its own it goes below any comments, so that they stay with what they describe.
  const after = neighbour.comma === undefined ? neighbour.end : neighbour.comma + 1;
  const at = indent === undefined ? after : text.slice(0, parent.end - 1).trimEnd().length;
  if (neighbour.comma !== undefined) return put(text, at, `${gap}${member},`);
  return put(put(text, at, gap + member), neighbour.end, ",");
}

/** Takes a member out, with its line if it had that to itself. Comments around it stay. */
export function removeMember(text: string, parent: Node, member: Member): string {
  const previous = parent.members[parent.members.indexOf(member) - 1];
  const rest = member.comma === undefined ? text : cut(text, { start: member.comma, end: member.comma + 1 });
  const [tail = "", lineEnd] = /^[ \t]*(\r?\n)?/.exec(rest.slice(member.end)) ?? [];
  const span = { start: member.start, end: member.end + tail.length };
  if (lineEnd && opensLine(text, member.start)) span.start = lineStart(text, member.start);
  else if (lineEnd || (previous && member === parent.members.at(-1) && !opensLine(text, member.start))) {
    span.start = text.slice(0, member.start).replace(/(?<![ \t])[ \t]+$/, "").length;
    span.end = member.end;
  }
  const result = cut(rest, span);
  // Plain JSON must stay plain JSON, so a last member without a comma takes the one before it along.
  const comma = member.comma === undefined ? previous?.comma : undefined;
  return comma === undefined ? result : cut(result, { start: comma, end: comma + 1 });
}
