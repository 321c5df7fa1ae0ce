import { rmSync } from "node:fs";
import { Fault } from "../../../schemas/fault.ts";
import type { ProjectList } from "../../../schemas/output/project.ts";
import { assign, discard, unassign } from "../../accounts/projects.ts";
import { isLauncher } from "../../claude/executable.ts";
import { membersOf, projectFor } from "../../pool/members.ts";
import { launcherSite, projectLauncher } from "../../terminal/shell/launchers.ts";
import { bindingOf, changeProject, withTargets } from "../binding.ts";
import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { screenWidth, table } from "../table.ts";
import { defineCreate, INHERIT, SHARED } from "./project-create.ts";
import { defineStats } from "./stats.ts";

const EXAMPLES = examples(
  "project create acme work work2 --dir ~/clients/acme",
  "project create globex --new-login --dir ~/clients/globex",
  "project assign acme --dir ~/clients/acme-docs --inherit skills,rules",
  "project unassign acme work2",
  "project stats acme --days 7",
);

async function list(context: Context, json?: boolean): Promise<void> {
  const { config } = loadAndWarn(context);
  const projects = config.projects.map((project) => ({ shared: false, inherit: [], ...project }));
  const current = projectFor(config, process.cwd())?.name;
  const elsewhere = membersOf(config).map(({ id }) => id);
  if (json) return printJson({ projects, current, elsewhere } satisfies ProjectList);
  if (projects.length === 0)
    return print("There are no projects. Make one with: multi-clawd project create <name> <account>");
  const rows = projects.map(({ name, accounts, shared, inherit, dirs }) => [
    name === current ? `${name} (here)` : name,
    (accounts.join(", ") || "none") + (shared ? " (shared)" : ""),
    inherit.join(", "),
    plain(dirs.join(", ")),
  ]);
  print(await table(["project", "accounts", "inherits", "directories"], rows, screenWidth(context.env)));
  print(`\nWork outside every project runs on: ${elsewhere.join(", ") || "no account"}.`);
}

const nothingNamed = (verb: string) =>
  new Fault(`Name an account or a --dir to ${verb}`, { call: true, next: `multi-clawd project ${verb} --help` });

export const define: Define = (command, context) => {
  const { paths } = context;
  defineCreate(command.command("create"), context);

  withTargets(command.command("assign"))
    .description("add accounts or directories to a project, or change what it shares")
    .option(...SHARED)
    .option("--no-shared", "keep its accounts for it alone")
    .option(...INHERIT)
    .action(async (name, names, { dir, shared, inherit, dryRun }) => {
      if (names.length === 0 && !dir && shared === undefined && !inherit) throw nothingNamed("assign");
      const binding = { ...(await bindingOf(context, names, dir)), shared, inherit };
      changeProject(context, name, assign(name, binding, paths), dryRun);
    });

  withTargets(command.command("unassign"))
    .description("take accounts or directories out of a project")
    .action(async (name, names, { dir, dryRun }) => {
      if (names.length === 0 && !dir) throw nothingNamed("unassign");
      changeProject(context, name, unassign(name, await bindingOf(context, names, dir)), dryRun);
    });

  command
    .command("list")
    .description("show each project's accounts and directories")
    .option("--json", "print the report as JSON")
    .action(({ json }) => list(context, json));

  command
    .command("remove")
    .description("forget a project; its accounts, logins and files stay")
    .argument("<project>", "the project's name")
    .option(...DRY_RUN)
    .action((name, { dryRun }) => {
      changeProject(context, name, discard(name), dryRun);
      const { file } = projectLauncher(launcherSite(paths), name);
      if (!isLauncher(file)) return;
      if (!dryRun) rmSync(file);
      print(`${dryRun ? "Would remove" : "Removed"} ${plain(file)}`);
    });

  defineStats(command.command("stats").description("the same as `multi-clawd stats`"), context);
  command.addHelpText("afterAll", EXAMPLES);
};
