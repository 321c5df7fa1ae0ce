import { isAbsolute, relative, sep } from "node:path";
import type { Account, Config } from "../../schemas/config/checked.ts";
import type { ProjectConfig } from "../../schemas/config/project.ts";
import { Fault } from "../../schemas/fault.ts";

function contains(parent: string, dir: string): boolean {
  const path = relative(parent, dir);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

/** The project with the longest directory that holds `dir`, a real path. */
export function projectFor(config: Config, dir: string): ProjectConfig | undefined {
  return config.projects
    .flatMap((project) => project.dirs.filter((own) => contains(own, dir)).map(({ length }) => ({ project, length })))
    .sort((a, b) => b.length - a.length)[0]?.project;
}

/** The accounts that an automatic choice may use: the project's, or the pool's less those that a project keeps. */
export function membersOf(config: Config, project?: ProjectConfig): Account[] {
  const kept = new Set(config.projects.flatMap(({ accounts, shared }) => (shared ? [] : accounts)));
  const ids = project?.accounts ?? (config.pool?.accounts ?? []).filter((id) => !kept.has(id));
  const byId = new Map(config.accounts.map((account) => [account.id, account]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export function projectNamed({ projects }: Config, name: string): ProjectConfig {
  const project = projects.find((own) => own.name === name);
  if (project) return project;
  const names = projects.map((own) => own.name).join(", ") || "none yet";
  throw new Fault(`"${name}" is no project; there are: ${names}`, { call: true, next: "multi-clawd project list" });
}
