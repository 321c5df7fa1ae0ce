import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { examples, print } from "../print.ts";
import { idsOf } from "../setup/switch.ts";

export const define: Define = (command, { store, load }) =>
  command
    .argument("[accounts...]", "each by id, position, folder or part of its email; by default all")
    .option(...DRY_RUN)
    .addHelpText(
      "after",
      `\nLogins, pinned identities, settings and history stay.\n${examples("reset", "reset claw2")}`,
    )
    .action(async (names, { dryRun }) => {
      const { accounts } = load().config;
      const ids = names.length > 0 ? await idsOf(accounts, names) : accounts.map(({ id }) => id);
      if (ids.length === 0) return print("There are no accounts yet; run `multi-clawd setup`.");
      if (!dryRun) for (const id of ids) store.accounts.reset(id);
      print(`${dryRun ? "Would forget" : "Forgot"} the readings, refusals and login failures of ${ids.join(", ")}.`);
    });
