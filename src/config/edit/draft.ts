import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import JSON5 from "json5";
import { Fault } from "../../../schemas/fault.ts";
import { dig, type JsonObject } from "../../../schemas/json.ts";
import { includedFiles, readAuthored, readSource } from "../read.ts";
import { type Member, type Node, outline } from "./outline.ts";
import { insertMember, removeMember, replaceKey, replaceValue } from "./splice.ts";
import { type Path, pathText, type Step } from "./steps.ts";

/** One of the places, across includes, that together make up a value. */
interface Part {
  file: string;
  node: Node;
}

export interface Source {
  file: string;
  /** Undefined for a file that does not exist yet. */
  before: string | undefined;
  after: string;
}

function carryOut(config: JsonObject, step: Step): void {
  const parent = dig(config, ...step.path.slice(0, -1)) as JsonObject;
  const key = step.path.at(-1) as string;
  if (step.kind === "rename") parent[step.key] = parent[key];
  if (Array.isArray(parent)) {
    parent.splice(Number(key), step.kind === "add" ? 0 : 1, ...("after" in step ? [structuredClone(step.after)] : []));
  } else if ("after" in step) parent[key] = structuredClone(step.after);
  else delete parent[key];
}

/** openclaw.json and its includes, edited in memory. Each step lands in the file that holds the value. */
export class Draft {
  /** The merged config that the steps so far should give. */
  readonly authored: JsonObject;
  readonly #root: string;
  readonly #sources = new Map<string, Source>();
  /** By file, for its present text. */
  readonly #outlines = new Map<string, Node>();

  constructor(root: string) {
    this.#root = root;
    if (!existsSync(root)) this.#sources.set(root, { file: root, before: undefined, after: "{}\n" });
    this.authored = this.#read();
  }

  /** Every file that was read. It throws unless their new text means exactly what the steps said. */
  finish(): Source[] {
    if (isDeepStrictEqual(this.#read(), this.authored)) return [...this.#sources.values()];
    throw new Fault(`${this.#root} shares this setting through $include, so the edit would change others too`, {
      next: "multi-clawd config edit",
    });
  }

  /** The file that holds a value, or the nearest one above it that exists. */
  fileOf(path: Path): string {
    return this.#partsAt(path).at(-1)?.file ?? (path.length > 0 ? this.fileOf(path.slice(0, -1)) : this.#root);
  }

  take(step: Step): void {
    const key = step.path.at(-1) as string | number;
    const kind = typeof key === "number" ? "list" : "object";
    const parents = this.#partsAt(step.path.slice(0, -1));
    const last = parents.at(-1);
    if (last?.node.kind !== kind || key === "__proto__") {
      const wanted = kind === "list" ? "a list" : "an object";
      throw new Fault(`${pathText(step.path.slice(0, -1))} must be ${wanted}`, { next: "multi-clawd config edit" });
    }
    const sites = this.#sites(parents, key);
    const site = sites.at(-1);
    if (step.kind === "add" || !site) {
      const { file, node } = site ?? last;
      const index = site ? node.members.indexOf(site.member) : node.members.length;
      const name = typeof key === "string" ? key : undefined;
      if ("after" in step) this.#change(file, (text) => insertMember(text, node, index, name, step.after));
    } else if (step.kind === "replace") {
      const { file, node } = this.#partsAt(step.path).at(-1) as Part;
      this.#change(file, (text) => replaceValue(text, node, step.after));
    } else this.#clear(step, key);
    carryOut(this.authored, step);
  }

  /** A key may be given twice, or in several files, and each would show through once the one above it has gone. */
  #clear(step: Step, key: string | number): void {
    do {
      const site = this.#sites(this.#partsAt(step.path.slice(0, -1)), key).at(-1);
      if (!site) return;
      const { file, node, member } = site;
      this.#change(file, (text) =>
        step.kind === "rename" && member.key
          ? replaceKey(text, member.key, step.key)
          : removeMember(text, node, member),
      );
    } while (typeof key === "string");
  }

  #sites(parents: readonly Part[], key: string | number): (Part & { member: Member })[] {
    if (typeof key === "number") {
      return parents.flatMap((part) => part.node.members.map((member) => ({ ...part, member }))).slice(key, key + 1);
    }
    return parents.flatMap((part) => {
      const member = part.node.members.findLast((one) => one.key?.name === key);
      return member ? [{ ...part, member }] : [];
    });
  }

  #partsAt(path: Path): Part[] {
    let parts = this.#partsOf(this.#root);
    for (const key of path) {
      parts = this.#sites(parts, key).flatMap(({ file, member }) => this.#partsOf(file, member.value));
      const kind = parts.at(-1)?.node.kind;
      parts = parts.slice(parts.findLastIndex(({ node }) => node.kind !== kind) + 1);
    }
    return parts;
  }

  #partsOf(file: string, node = this.#outline(file)): Part[] {
    const include = node.members.findLast(({ key }) => key?.name === "$include")?.value;
    if (!include) return [{ file, node }];
    const paths = includedFiles(file, JSON5.parse(this.#source(file).after.slice(include.start, include.end)));
    const included = paths.flatMap((path) => this.#partsOf(path));
    return node.members.length > 1 || included.length === 0 ? [...included, { file, node }] : included;
  }

  #change(file: string, edit: (text: string) => string): void {
    const source = this.#source(file);
    source.after = edit(source.after);
    this.#outlines.delete(file);
  }

  #outline(file: string): Node {
    const node = this.#outlines.get(file) ?? outline(this.#source(file).after);
    this.#outlines.set(file, node);
    return node;
  }

  #source(file: string): Source {
    if (!this.#sources.has(file)) {
      const text = readSource(file);
      this.#sources.set(file, { file, before: text, after: text });
    }
    return this.#sources.get(file) as Source;
  }

  #read(): JsonObject {
    return readAuthored(this.#root, (file) => this.#source(file).after);
  }
}
