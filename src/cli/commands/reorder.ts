import { reorderEdits } from "../../accounts/membership.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { idsNamed } from "../load.ts";
import { examples, print } from "../print.ts";

export const define: Define = (command, context) =>
  command
    .argument("<accounts...>", "the members to put first; the others follow as they were")
    .option(...DRY_RUN)
    .addHelpText("after", examples("reorder claw2", "reorder 3 1 2"))
    .action(async (names, { dryRun }) => {
      const edits = reorderEdits(await idsNamed(context.load(), names));
      print(`Order: ${changeConfig(context, edits, { dryRun }).result.config.pool?.accounts.join(", ")}`);
    });
