import { rmSync } from "node:fs";
import { delimiter } from "node:path";
import { expandPath } from "../../config/paths.ts";
import {
  allLaunchers,
  isStale,
  launcherDir,
  launcherSite,
  launchersIn,
  writeLauncher,
} from "../../terminal/shell/launchers.ts";
import { DRY_RUN } from "../change.ts";
import { claudeOption } from "../claude-option.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print } from "../print.ts";

const DIR = ["--dir <folder>", "where the launchers are (default: bin in our state folder)"] as const;

export const define: Define = (command, context, tree) => {
  const { paths, env } = context;
  const dirOf = (given?: string) => (given ? expandPath(given, paths.home) : launcherDir(paths));

  function removeAll(files: readonly string[], dryRun?: boolean): void {
    for (const file of files) {
      if (!dryRun) rmSync(file);
      print(`${dryRun ? "Would remove" : "Removed"} ${plain(file)}`);
    }
  }

  command
    .command("install")
    .description("write a `claude` launcher, and a cc-<project> for each project")
    .addOption(claudeOption("pooled"))
    .option(...DIR)
    .option(...DRY_RUN)
    .action(({ claude, dryRun, ...options }) => {
      const dir = dirOf(options.dir);
      const projects = context.load().config.projects.map(({ name }) => name);
      const launchers = allLaunchers(launcherSite(paths, dir), projects, claude);
      const stale = launchers.filter(isStale);
      for (const launcher of launchers) {
        if (stale.includes(launcher) && !dryRun) writeLauncher(launcher);
        print(
          `${stale.includes(launcher) ? (dryRun ? "Would write" : "Wrote") : "Up to date:"} ${plain(launcher.file)}`,
        );
      }
      removeAll(
        launchersIn(dir).filter((file) => !launchers.some((own) => own.file === file)),
        dryRun,
      );
      const isOnPath = (env.PATH ?? env.Path ?? "").split(delimiter).includes(dir);
      if (!isOnPath) print(`Give an IDE the first of these as the path of claude, or put ${plain(dir)} first on PATH.`);
    });

  command
    .command("uninstall")
    .description("remove the launchers")
    .option(...DIR)
    .option(...DRY_RUN)
    .action(({ dir, dryRun }) => {
      const files = launchersIn(dirOf(dir));
      removeAll(files, dryRun);
      if (files.length === 0) print(`There are no launchers in ${plain(dirOf(dir))}.`);
    });

  command
    .command("start")
    .description("what every launcher runs")
    .argument("[arguments...]", "for claude, after --")
    .addOption(claudeOption("pooled"))
    .option("--project <project>", "run on this project's accounts")
    .action(async (words, { claude: mode, project }) => {
      const { startClaude } = await import("../start-claude.ts");
      await startClaude(context, tree, { mode, project, words });
    });

  command.addHelpText(
    "after",
    examples("launcher install", "launcher install --claude labelled --dir ~/bin", "launcher uninstall"),
  );
};
