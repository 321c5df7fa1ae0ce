import { renameEdits } from "../../accounts/membership.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { accountNamed } from "../load.ts";
import { examples, print, warn } from "../print.ts";
import { warnOfStoredRefs } from "../setup/stored-refs.ts";

export const define: Define = (command, context) =>
  command
    .argument("<account>", "its id, position, folder or part of its email; or the pool's id")
    .argument("<id>", "the new id")
    .option(...DRY_RUN)
    .addHelpText("after", examples("rename claw2 work", "rename 1 home --dry-run"))
    .action(async (name, id, { dryRun }) => {
      const loaded = context.load();
      const from = name === loaded.config.pool?.id ? name : (await accountNamed(loaded, name)).id;
      if (changeConfig(context, renameEdits(from, id, context.paths), { dryRun }).steps.length === 0) return;
      warnOfStoredRefs(context, [from]);
      if (loaded.config.accounts.some((own) => own.id === from && own.direct))
        warn(`${id} is off the direct route until you run \`multi-clawd direct sync\`.`);
      if (dryRun) return;
      context.store.accounts.rename(from, id);
      print(`${from} is now ${id}.`);
    });
