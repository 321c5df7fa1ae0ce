// The launchers as files, for what reads no shell start-up file: cmd.exe, and an IDE that takes a path to `claude`.
import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Fault } from "../../../schemas/fault.ts";
import { isLauncher, LAUNCHER_MARK } from "../../claude/executable.ts";
import { entriesIn } from "../../claude/transcripts.ts";
import type { Paths } from "../../config/paths.ts";
import { replaceFileSync } from "../../files/replace.ts";
import { type Self, selfOf, shellExec } from "../self.ts";
import { DIALECTS } from "./dialects.ts";
import type { ClaudeMode } from "./route.ts";

export interface Launcher {
  file: string;
  text: string;
}

export const launcherDir = ({ stateDir }: Paths) => join(stateDir, "bin");

export interface Site {
  dir: string;
  self: Self;
  platform: NodeJS.Platform;
}

export const launcherSite = (paths: Paths, dir = launcherDir(paths)): Site => ({
  dir,
  self: selfOf(paths),
  platform: process.platform,
});

const batch = (...lines: string[]) => ["@echo off", `rem ${LAUNCHER_MARK}`, ...lines, ""].join("\r\n");
const batchSelf = ({ node, script }: Self) => [node, script].map(DIALECTS.cmd.quote).join(" ");
const batchVariables = ({ variables }: Self) => variables.map(([name, value]) => DIALECTS.cmd.set(name, value));

function starter({ dir, self, platform }: Site, name: string, options: string): Launcher {
  const args = `launcher start ${options} --`;
  if (platform === "win32") {
    const text = batch("setlocal", ...batchVariables(self), `${batchSelf(self)} ${args} %*`);
    return { file: join(dir, `${name}.cmd`), text };
  }
  return {
    file: join(dir, name),
    text: ["#!/bin/sh", `# ${LAUNCHER_MARK}`, ...shellExec(self, `${args} "$@"`), ""].join("\n"),
  };
}

/** A batch file runs in the shell that called it, so on Windows `use` can be a file too. */
function useBatch({ dir, self }: Site): Launcher {
  const code = '"%_multi_clawd_code%"';
  const text = batch(
    ...batchVariables(self),
    'set "_multi_clawd_code=%TEMP%\\multi-clawd-%RANDOM%%RANDOM%.cmd"',
    `${batchSelf(self)} shell-env cmd -- %* > ${code} && call ${code}`,
    `del ${code} & set "_multi_clawd_code=" & exit /b %ERRORLEVEL%`,
  );
  return { file: join(dir, "use.cmd"), text };
}

export const projectLauncher = (site: Site, name: string) => starter(site, `cc-${name}`, `--project ${name}`);

export const allLaunchers = (site: Site, projects: readonly string[], mode: ClaudeMode): Launcher[] => [
  starter(site, "claude", `--claude ${mode}`),
  ...projects.map((name) => projectLauncher(site, name)),
  ...(site.platform === "win32" ? [useBatch(site)] : []),
];

export const launchersIn = (dir: string) =>
  entriesIn(dir)
    .filter((entry) => entry.isFile() && /^(claude|use|cc-[\w-]+)(\.cmd)?$/.test(entry.name))
    .map(({ name }) => join(dir, name))
    .filter(isLauncher);

/** Whether a launcher has to be written. It throws rather than replace a file that is not one, such as Claude Code. */
export function isStale({ file, text }: Launcher): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })) return true;
  if (isLauncher(file)) return readFileSync(file, "utf8") !== text;
  throw new Fault(`${file} is not a launcher of ours, so it was left alone`, {
    next: "multi-clawd launcher install --dir <another folder>",
  });
}

export function writeLauncher({ file, text }: Launcher): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFileSync(file, text, { mode: 0o700 });
}
