import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import { dig, isObject, type JsonObject } from "../../../schemas/json.ts";
import { BLOCK_PATH } from "../read.ts";
import { mapTexts } from "../variables.ts";

export type Path = readonly (string | number)[];

/** What should hold at a path of openclaw.json. A value of undefined removes it; `key` renames it where it stands. */
export type Edit = { path: Path; value: unknown } | { path: Path; key: string };

/** Missing parents are made, and only the parts of `value` that differ are written. */
export const set = (path: Path, value: unknown): Edit => ({ path, value });
export const remove = (path: Path): Edit => ({ path, value: undefined });
export const renameKey = (path: Path, key: string): Edit => ({ path, key });

/** A path within this plugin's config block. */
export const inBlock = (...path: Path): Path => [...BLOCK_PATH, ...path];

/** One change to one member. Values are as written, with `${VAR}` unresolved. */
export type Change =
  | { kind: "add"; path: Path; after: unknown }
  | { kind: "replace"; path: Path; before: unknown; after: unknown }
  | { kind: "remove"; path: Path; before: unknown };

export type Step = Change | { kind: "rename"; path: Path; key: string };

type Resolve = (text: string) => string;

const same = (a: unknown, b: unknown, resolve: Resolve) =>
  isDeepStrictEqual(mapTexts(a, resolve), mapTexts(b, resolve));

function listSteps(path: Path, before: unknown[], after: unknown[], resolve: Resolve): Change[] {
  const steps: Change[] = [];
  let index = 0;
  let dropped: unknown[] = [];
  const flush = () => {
    for (const item of dropped) steps.push({ kind: "remove", path: [...path, index], before: item });
    dropped = [];
  };
  for (const run of diffArrays(before, after, { comparator: (a, b) => same(a, b, resolve) })) {
    if (run.removed) dropped.push(...run.value);
    else if (run.added)
      for (const item of run.value) steps.push(...stepsBetween([...path, index++], dropped.shift(), item, resolve));
    else {
      flush();
      index += run.value.length;
    }
  }
  flush();
  return steps;
}

function stepsBetween(path: Path, before: unknown, after: unknown, resolve: Resolve): Change[] {
  if (same(before, after, resolve)) return [];
  if (after === undefined) return [{ kind: "remove", path, before }];
  if (before === undefined) return [{ kind: "add", path, after }];
  if (Array.isArray(before) && Array.isArray(after)) return listSteps(path, before, after, resolve);
  if (!isObject(before) || !isObject(after)) return [{ kind: "replace", path, before, after }];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    stepsBetween([...path, key], dig(before, key), dig(after, key), resolve),
  );
}

export const changesBetween = (before: JsonObject, after: JsonObject) =>
  stepsBetween([], before, after, (text) => text);

/** A caller sees resolved values. Those that it only moved about get their `${VAR}` back, so none is written out. */
function respell(value: unknown, before: unknown, resolve: Resolve): unknown {
  const spellings = new Map<string, string>();
  mapTexts(before, (text) => {
    if (resolve(text) !== text) spellings.set(resolve(text), text);
    return text;
  });
  return mapTexts(JSON.parse(JSON.stringify(value)), (text) => spellings.get(text) ?? text);
}

/** The fewest steps that make an edit true of a config. */
export function stepsFor(authored: JsonObject, edit: Edit, resolve: Resolve): Step[] {
  const { path } = edit;
  const before = dig(authored, ...path);
  if ("key" in edit) return before === undefined || path.at(-1) === edit.key ? [] : [{ kind: "rename", ...edit }];
  if (edit.value === undefined) return stepsBetween(path, before, undefined, resolve);
  const [parent, last] = [path.slice(0, -1), path.at(-1) ?? ""];
  if (dig(authored, ...parent) == null) {
    return stepsFor(authored, set(parent, typeof last === "number" ? [edit.value] : { [last]: edit.value }), resolve);
  }
  return stepsBetween(path, before, respell(edit.value, before, resolve), resolve);
}

/** Such as `agents.defaults.models["clawd/*"]`. */
export const pathText = (path: Path) =>
  path
    .map((key) => (typeof key === "string" && /^[\w$-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`))
    .join("")
    .replace(/^\./, "");
