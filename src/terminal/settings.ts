// Only the last `--settings` counts, so ours is the user's own with what the pool adds.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Fault } from "../../schemas/fault.ts";
import { dig, entriesOf, isObject, type JsonObject, parseObject } from "../../schemas/json.ts";
import { readJson } from "../claude/files.ts";
import type { SettingsScope } from "../claude/overrides.ts";
import type { Transcript } from "../claude/transcripts.ts";

/** In a permission rule, `//` begins an absolute path, written the POSIX way on every system. */
const rulePath = (dir: string) =>
  `/${dir.replace(/^([A-Z]):/i, (_, drive) => `/${drive.toLowerCase()}`)}`.replaceAll("\\", "/");

const mapLists = (value: unknown, change: (item: unknown) => unknown) =>
  Object.fromEntries(entriesOf(value).map(([key, item]) => [key, Array.isArray(item) ? item.map(change) : item]));

/** Paths that Claude Code reads from the folder of their settings file, made absolute so that they can move. */
function anchored(settings: JsonObject, dir: string): JsonObject {
  const rule = (item: unknown) =>
    typeof item === "string"
      ? item.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(${rulePath(dir)}/`)
      : item;
  const path = (item: unknown) =>
    typeof item === "string" && !isAbsolute(item) && item[0] !== "~" ? resolve(dir, item) : item;
  const { permissions, sandbox } = settings;
  return {
    ...settings,
    ...(isObject(permissions) && { permissions: mapLists(permissions, rule) }),
    ...(isObject(sandbox) && { sandbox: { ...sandbox, filesystem: mapLists(sandbox.filesystem, path) } }),
  };
}

/** Objects by key, lists end to end without repeats, and otherwise the first value. */
function union(first: unknown, second: unknown): unknown {
  if (Array.isArray(first) && Array.isArray(second)) {
    return [...first, ...second.filter((item) => !first.some((held) => isDeepStrictEqual(held, item)))];
  }
  if (!isObject(first) || !isObject(second)) return first ?? second;
  return Object.fromEntries(Object.keys({ ...first, ...second }).map((key) => [key, union(first[key], second[key])]));
}

/** What an account's own settings forbid or check. It holds on every later account too. */
function bounds({ permissions, hooks, sandbox }: JsonObject): JsonObject {
  const limits = entriesOf(permissions).filter(([key]) => /^(deny|ask|disable\w+)$/.test(key));
  return {
    permissions: Object.fromEntries(limits),
    hooks,
    sandbox: dig(sandbox, "enabled") === true ? sandbox : undefined,
  };
}

async function flagSettings({ flag }: SettingsScope): Promise<JsonObject> {
  if (!flag) return {};
  const inline = parseObject(flag);
  const settings = inline ?? (await readJson(flag));
  if (settings) return anchored(settings, inline ? process.cwd() : dirname(flag));
  throw new Fault("--settings is neither a JSON object nor a file that holds one", {
    call: true,
    next: "claude --help",
  });
}

/** The stored tool results and the memory of a conversation stay where its history says that they are. */
function reachBack(transcript: Transcript, folders: readonly string[]): JsonObject {
  const dirs = folders.map((folder) => join(folder, "projects", transcript.slug));
  return {
    permissions: { allow: dirs.map((dir) => `Read(${rulePath(join(dir, transcript.sessionId, "tool-results"))}/**)`) },
    autoMemoryDirectory: dirs.map((dir) => join(dir, "memory")).find(existsSync),
  };
}

export interface Layers {
  scope: SettingsScope;
  cwd: string;
  /** The folder of the account that runs, those that this run was on before, and the pool's first. */
  folder: string;
  earlier: readonly string[];
  home?: string;
  transcript?: Transcript;
  ours?: JsonObject;
}

/** The settings to pass as `--settings`, and the user's own status line among all that the launch loads. */
export async function composeSettings({ scope, cwd, folder, earlier, home, transcript, ours }: Layers) {
  const read = async (dir: string, name = "settings.json") => anchored((await readJson(join(dir, name))) ?? {}, dir);
  const ofUser = (folders: readonly string[]) => Promise.all((scope.user ? folders : []).map((dir) => read(dir)));
  const others = [...new Set(earlier)].filter((dir) => dir !== folder);
  const [flag, project, own, before, first] = await Promise.all([
    flagSettings(scope),
    Promise.all(
      scope.projectDir ? ["settings.local.json", "settings.json"].map((name) => read(join(cwd, ".claude"), name)) : [],
    ),
    ofUser([folder]),
    ofUser(others),
    ofUser(home ? [home] : []),
  ]);
  const layers = [flag, ...project, ...own, ...before, ...first];
  const setting = (key: string) => layers.map((layer) => layer[key]).find((value) => value !== undefined);
  const accepted = [...before, ...first].some((layer) => layer.skipDangerousModePermissionPrompt) || undefined;
  const reach = transcript && others.length > 0 ? reachBack(transcript, others) : {};
  if (setting("autoMemoryDirectory")) reach.autoMemoryDirectory = undefined;
  const added = [...before.map(bounds), reach, { skipDangerousModePermissionPrompt: accepted }, { ...ours }];
  const statusLine = setting("statusLine");
  return {
    settings: added.reduce(union, flag) as JsonObject,
    statusLine: isObject(statusLine) ? statusLine : undefined,
  };
}
