import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { idsNamed } from "../load.ts";
import { examples, print } from "../print.ts";

export const define: Define = (command, { store, load }) =>
  command
    .argument("[accounts...]", "each by id, position, folder or part of its email; by default all")
    .option(...DRY_RUN)
    .addHelpText(
      "after",
      `\nLogins, pinned identities, settings and history stay.\n${examples("reset", "reset claw2")}`,
    )
    .action(async (names, { dryRun }) => {
      const loaded = load();
      const ids = names.length > 0 ? await idsNamed(loaded, names) : loaded.config.accounts.map(({ id }) => id);
      if (ids.length === 0) return print("There are no accounts yet; run `multi-clawd setup`.");
      if (!dryRun) for (const id of ids) store.accounts.reset(id);
      print(`${dryRun ? "Would forget" : "Forgot"} the readings, refusals and login failures of ${ids.join(", ")}.`);
    });
