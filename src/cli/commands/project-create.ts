import { dirname } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { Fault } from "../../../schemas/fault.ts";
import { additionEdits, enrol } from "../../accounts/add.ts";
import { assign, create, memoryFile, writeMemory } from "../../accounts/projects.ts";
import { expandPath } from "../../config/paths.ts";
import { realDir } from "../../config/projects.ts";
import { isStale, launcherSite, projectLauncher, writeLauncher } from "../../terminal/shell/launchers.ts";
import { bindingOf, changeProject, withTargets } from "../binding.ts";
import type { Context } from "../context.ts";
import { KINDS_HELP, parseKinds } from "../kinds.ts";
import { plain, print } from "../print.ts";

export const SHARED = ["--shared", "let its accounts go on serving the pool too"] as const;
export const INHERIT = ["--inherit <kinds>", `what sync brings it from the pool: ${KINDS_HELP}`, parseKinds] as const;

/** A terminal opens in the home directory, where binding "here" would catch nearly all work. */
function workingDir(home: string): string {
  const cwd = process.cwd();
  if (cwd !== realDir(home) && cwd !== dirname(cwd)) return cwd;
  throw new Fault(`A project made here would hold everything under ${cwd}`, {
    call: true,
    next: "the same command with --dir <directory>, or with --launcher-only",
  });
}

export const defineCreate = (command: Command, context: Context) =>
  withTargets(command)
    .description("bind this directory, or each --dir, to some accounts")
    .option("--new-login", "also make an account of the same name, with its own folder and CLAUDE.md")
    .option("--common <file>", "the CLAUDE.md that the new one imports", "~/.claude/CLAUDE.md")
    .option("--launcher-only", "bind no directory: only cc-<project> and --project lead to it")
    .option(...SHARED)
    .option(...INHERIT)
    .action(async (name, names, { dir, newLogin, launcherOnly, shared, inherit, dryRun, ...options }) => {
      const { paths } = context;
      if (dir && launcherOnly)
        throw new Fault("--launcher-only binds no directory, so it takes no --dir", { call: true });
      const binding = await bindingOf(context, names, dir ?? (launcherOnly ? [] : [workingDir(paths.home)]));
      const accounts = [...(newLogin ? [name] : []), ...binding.accounts];
      const launcher = projectLauncher(launcherSite(paths), name);
      const isDue = isStale(launcher);
      const edits = [
        create(name),
        newLogin ? additionEdits({ id: name, pool: false }, paths) : [],
        assign(name, { ...binding, accounts, shared, inherit }, paths),
      ];
      const config = changeProject(context, name, edits, dryRun);

      const made = (file: string) => print(`${dryRun ? "Would write" : "Wrote"} ${plain(file)}`);
      const account = newLogin && config.accounts.find(({ id }) => id === name);
      if (account && !dryRun) {
        await enrol(context.store, account, context.now());
        writeMemory(account, name, expandPath(options.common, paths.home), paths);
      }
      if (account) made(memoryFile(account));
      if (isDue && !dryRun) writeLauncher(launcher);
      if (isDue) made(launcher.file);
      if (account && !dryRun) print(`Next: multi-clawd login ${name}`);
    });
