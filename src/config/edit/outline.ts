// Where each value lies in a JSON5 text. Only the library's lexer is used: its parser rejects files that OpenClaw
// accepts, such as one with the bare key `default`, and its offsets count code points.
import { JsonLexer } from "@croct/json5-parser";
import JSON5 from "json5";

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  /** Absent in a list. */
  key?: Span & { name: string };
  value: Node;
  /** The offset of the comma after it. */
  comma?: number;
}

export interface Node extends Span {
  kind: "object" | "list" | "scalar";
  members: Member[];
}

function tokensOf(text: string) {
  let end = 0;
  return JsonLexer.tokenize(text).flatMap(({ type, value }) => {
    end += value.length;
    return /COMMENT|WHITESPACE|NEWLINE/.test(type) ? [] : [{ value, start: end - value.length, end }];
  });
}

/** For a text that JSON5 has already accepted. */
export function outline(text: string): Node {
  const tokens = tokensOf(text).reverse();
  const take = () => tokens.pop() as Span & { value: string };
  const peek = () => tokens.at(-1)?.value;

  function key(): Member["key"] {
    const { value, start, end } = take();
    take();
    return { start, end, name: Object.keys(JSON5.parse(`{${value}:0}`))[0] as string };
  }

  function node(): Node {
    const { value: opening, start, end } = take();
    if (opening !== "{" && opening !== "[") return { kind: "scalar", start, end, members: [] };
    const members: Member[] = [];
    while (peek() !== "}" && peek() !== "]") {
      const name = opening === "{" ? key() : undefined;
      const value = node();
      const comma = peek() === "," ? take().start : undefined;
      members.push({ key: name, value, comma, start: (name ?? value).start, end: value.end });
    }
    return { kind: opening === "{" ? "object" : "list", start, end: take().end, members };
  }

  return node();
}
