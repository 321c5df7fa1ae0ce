// Changes to `projects` in the config.
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Check } from "@sinclair/typebox/value";
import type { Account } from "../../schemas/config/checked.ts";
import { ProjectConfig } from "../../schemas/config/project.ts";
import type { SyncKind } from "../../schemas/config/sync.ts";
import { Fault } from "../../schemas/fault.ts";
import { asList, dig } from "../../schemas/json.ts";
import { shellWord } from "../../schemas/text.ts";
import type { Edits } from "../config/edit/plan.ts";
import { inBlock, type Path, remove, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";
import type { Paths } from "../config/paths.ts";
import { realDir } from "../config/projects.ts";
import { sparingNative } from "../install/last-resort.ts";
import { projectNamed } from "../pool/members.ts";
import { homePath } from "./add.ts";
import { append } from "./entries.ts";

/** Account ids and absolute directories. */
export interface Binding {
  accounts: readonly string[];
  dirs: readonly string[];
  shared?: boolean;
  inherit?: readonly SyncKind[];
}

const wrong = (message: string, next: string) => new Fault(message, { call: true, next });

/** A checked config has a project for each written one, in the same order. */
const pathOf = ({ config }: Loaded, name: string, ...rest: Path) =>
  inBlock("projects", config.projects.indexOf(projectNamed(config, name)), ...rest);

const addDir =
  (name: string, dir: string, paths: Paths): Edits =>
  (loaded) => {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
      throw wrong(`${dir} is not a directory`, "create it, then run the same command again");
    }
    const holder = loaded.config.projects.find(({ dirs }) => dirs.includes(realDir(dir)));
    if (!holder) return append(pathOf(loaded, name, "dirs"), homePath(dir, paths));
    if (holder.name === name) return [];
    throw wrong(
      `${dir} already belongs to ${holder.name}`,
      `multi-clawd project unassign ${holder.name} --dir ${shellWord(dir)}`,
    );
  };

export const assign = (name: string, { accounts, dirs, shared, inherit }: Binding, paths: Paths): Edits =>
  sparingNative((loaded) => [
    dirs.map((dir) => addDir(name, dir, paths)),
    accounts.map((id) => append(pathOf(loaded, name, "accounts"), id)),
    shared === undefined ? [] : set(pathOf(loaded, name, "shared"), shared || undefined),
    inherit ? set(pathOf(loaded, name, "inherit"), inherit.length > 0 ? inherit : undefined) : [],
  ]);

export const create =
  (name: string): Edits =>
  ({ config }) => {
    if (!Check(ProjectConfig.properties.name, name)) {
      throw wrong(
        `A project's name must be ${ProjectConfig.properties.name.expected}`,
        "multi-clawd project create --help",
      );
    }
    if (!config.projects.some((project) => project.name === name)) {
      return append(inBlock("projects"), { name, dirs: [], accounts: [] });
    }
    throw wrong(`There is a project ${name} already`, `multi-clawd project assign ${name} --help`);
  };

export function unassign(name: string, { accounts, dirs }: Binding): Edits {
  const drop =
    (key: "accounts" | "dirs", item: string): Edits =>
    (loaded) => {
      const path = pathOf(loaded, name, key);
      const list = key === "dirs" ? projectNamed(loaded.config, name).dirs : asList(dig(loaded.hostConfig, ...path));
      if (!list.includes(item)) throw wrong(`${name} does not have ${item}`, "multi-clawd project list");
      return remove([...path, list.indexOf(item)]);
    };
  return [[...new Set(accounts)].map((id) => drop("accounts", id)), dirs.map((dir) => drop("dirs", realDir(dir)))];
}

export const discard =
  (name: string): Edits =>
  (loaded) =>
    remove(pathOf(loaded, name));

export const memoryFile = ({ folder }: Account) => join(folder, "CLAUDE.md");

/** Starts a new login folder's CLAUDE.md with an import of the common one, which need not exist yet. */
export function writeMemory(account: Account, project: string, common: string, paths: Paths): void {
  if (existsSync(memoryFile(account))) return;
  mkdirSync(account.folder, { recursive: true, mode: 0o700 });
  // A space would end the import.
  const text = `@${homePath(common, paths).replaceAll(" ", "\\ ")}\n\n# ${project}\n`;
  writeFileSync(memoryFile(account), text, { mode: 0o600 });
}
