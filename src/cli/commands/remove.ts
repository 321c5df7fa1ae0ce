import { writtenIds } from "../../accounts/entries.ts";
import { removalEdits } from "../../accounts/membership.ts";
import { findAccount } from "../../claude/find-account.ts";
import { sparingNative } from "../../install/last-resort.ts";
import { BUNDLED } from "../../install/wiring.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print, warn } from "../print.ts";
import { warnOfStoredRefs } from "../setup/stored-refs.ts";

export const define: Define = (command, context) =>
  command
    .argument("<account>", "its id, position, folder or part of its email")
    .option("--refs-to <account>", "what model refs that name it will name instead; for a pool member, the pool")
    .option(...DRY_RUN)
    .addHelpText("after", examples("remove claw3", "remove work --refs-to claw1 --dry-run"))
    .action(async (name, { refsTo, dryRun }) => {
      const loaded = context.load();
      // A faulty entry is not among the accounts, but can be removed by its id.
      const id = writtenIds(loaded).includes(name) ? name : (await findAccount(loaded.config.accounts, name)).id;
      const removal = removalEdits(id, refsTo);
      const edits = refsTo === BUNDLED ? removal : sparingNative(removal);
      const { pool, projects } = changeConfig(context, edits, { dryRun }).result.config;
      if (pool?.accounts.length === 0) warn("The pool has no account left; run `multi-clawd add`.");
      for (const project of projects)
        if (project.accounts.length === 0) warn(`The project ${project.name} has no account left.`);
      warnOfStoredRefs(context, [id]);
      if (dryRun) return;
      context.store.accounts.forget(id);
      const account = loaded.config.accounts.find((own) => own.id === id);
      const token = account?.login.kind === "token-file" ? ` and ${account.login.file}` : "";
      print(plain(`Removed ${id}.${account ? ` Kept ${account.folder}${token}.` : ""}`));
    });
