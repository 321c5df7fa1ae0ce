import { Fault } from "../../../schemas/fault.ts";
import { findLogins } from "../../accounts/find-logins.ts";
import { backendIds } from "../../accounts/providers.ts";
import { editConfig } from "../../config/edit/apply.ts";
import { planEdits } from "../../config/edit/plan.ts";
import { findHost } from "../../config/host-package.ts";
import { uninstallPlugin } from "../../install/openclaw.ts";
import { pluginCopy } from "../../install/package.ts";
import { discardReceipt, dropMadeSections, restoreChain } from "../../install/receipt.ts";
import { BUNDLED, dropPlugin, mainChain, unwire } from "../../install/wiring.ts";
import { canAsk, confirm } from "../ask.ts";
import { DRY_RUN, printBackups, printPlan } from "../change.ts";
import type { Define } from "../commands.ts";
import type { Context, Loaded } from "../context.ts";
import { examples, plain, print, warn } from "../print.ts";
import { withProgress } from "../progress.ts";
import { offerRestart } from "../setup/follow-up.ts";
import { warnOfStoredRefs } from "../setup/stored-refs.ts";
import { say } from "../table.ts";

async function warnOfNativeLogin(context: Context, after: Loaded): Promise<void> {
  if (mainChain(after)[0]?.backend !== BUNDLED) return;
  if ((await findLogins(context, after.config)).some(({ addition }) => addition.native)) return;
  warn(`The chain will run on ${BUNDLED}, and plain \`claude\` is not signed in; run \`claude auth login\`.`);
}

export const define: Define = (command, context) =>
  command
    .option("-y, --yes", "ask nothing")
    .option("--restart", "restart the gateway afterwards")
    .option("--no-restart", "do not")
    .option(...DRY_RUN)
    .addHelpText("after", examples("uninstall --dry-run", "uninstall --yes --restart"))
    .action(async (options) => {
      const { paths } = context;
      const before = context.load();
      const plugin = findHost(context.env) && pluginCopy(before.hostConfig, paths);
      const [first, last] = [
        [restoreChain(paths), unwire],
        [dropPlugin, dropMadeSections(paths)],
      ];
      const plan = planEdits(context, [first, last]);
      if (plan.steps.length === 0 && !plugin) return print("Nothing is set up.");
      printPlan(plan);
      if (plugin) print(plain(`Uninstall the plugin at ${plugin.root}.`));
      warnOfStoredRefs(context, backendIds(before));
      await warnOfNativeLogin(context, plan.result);
      if (options.dryRun) return print("Dry run: nothing was written.");
      if (!options.yes && !canAsk())
        throw new Fault("uninstall asks first, and this is not a terminal", {
          call: true,
          next: "multi-clawd uninstall --yes",
        });
      if (!options.yes && !(await confirm("Make these changes?", false))) return print("Nothing was written.");

      // The chain leaves the plugin before the plugin goes, so that it works at every point.
      const { backups } = editConfig(context, first);
      if (plugin) await withProgress("Uninstalling the plugin", () => uninstallPlugin(context));
      const rest = editConfig(context, last).backups;
      printBackups(backups.length > 0 ? backups : rest);
      discardReceipt(paths);
      await say(
        `Every login folder is kept, and so is ${paths.stateDir}, with tokens, history and backups.`,
        context.env,
      );
      print("To remove this command too: npm uninstall --global multi-clawd");
      if (plugin) await offerRestart(context, options);
    });
