// What the `project` commands that write have in common.
import type { Command } from "@commander-js/extra-typings";
import type { Config } from "../../schemas/config/checked.ts";
import type { Binding } from "../accounts/projects.ts";
import { findAccount } from "../claude/find-account.ts";
import type { Edits } from "../config/edit/plan.ts";
import { expandPath } from "../config/paths.ts";
import { membersOf } from "../pool/members.ts";
import { changeConfig, DRY_RUN } from "./change.ts";
import type { Context } from "./context.ts";
import { print, warn } from "./print.ts";

export const withTargets = (command: Command) =>
  command
    .argument("<project>", "the project's name")
    .argument("[accounts...]", "accounts, in order of preference")
    .option("--dir <directory>", "a directory, with all below it; repeat for more", (dir, dirs: string[] = []) => [
      ...dirs,
      dir,
    ])
    .option(...DRY_RUN);

export async function bindingOf(
  context: Context,
  names: readonly string[],
  dirs: readonly string[] = [],
): Promise<Binding> {
  const { accounts } = context.load().config;
  const named = await Promise.all(names.map((name) => findAccount(accounts, name)));
  return { accounts: named.map(({ id }) => id), dirs: dirs.map((dir) => expandPath(dir, context.paths.home)) };
}

/** Writes the change, and says what it means for the work outside the project. */
export function changeProject(context: Context, name: string, edits: Edits, dryRun?: boolean): Config {
  const poolOf = (config: Config) => membersOf(config).map(({ id }) => id);
  const before = poolOf(context.load().config);
  const { result, steps } = changeConfig(context, edits, { dryRun });
  const { config } = result;
  const after = poolOf(config);
  if (after.join() !== before.join()) {
    if (after.length > 0) print(`Work outside every project runs on: ${after.join(", ")}.`);
    else
      warn(`No account is left for work outside projects. To share these: multi-clawd project assign ${name} --shared`);
  }
  if (config.projects.find((project) => project.name === name)?.accounts.length === 0) {
    warn(
      `${name} has no account, so nothing starts in its directories. Add one: multi-clawd project assign ${name} <account>`,
    );
  }
  if (steps.length > 0 && !dryRun && config.sync?.kinds?.length)
    print("Run `multi-clawd sync` to bring what is shared into line.");
  return config;
}
