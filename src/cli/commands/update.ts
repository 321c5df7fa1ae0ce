import { Option } from "@commander-js/extra-typings";
import type { UpdateReport } from "../../../schemas/output/update.ts";
import { findHost } from "../../config/host-package.ts";
import { installPlugin } from "../../install/openclaw.ts";
import { hasUpdate, originOf, parseOrigin, upgrade, withoutCredentials } from "../../install/origin.ts";
import { isSameBuild, ownCopy, pluginCopy } from "../../install/package.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { examples, plain, print, printJson, warn } from "../print.ts";
import { withProgress } from "../progress.ts";
import { offerRestart, runCommand } from "../setup/follow-up.ts";

function printReport({ version, origin, plugin }: UpdateReport): void {
  print(
    plain(
      `The command is ${version}. ${origin.hasUpdate ? "There is another build at" : "It is the same as"} ${origin.location}.`,
    ),
  );
  if (!plugin) print("The plugin is not installed.");
  else
    print(
      plain(
        `The plugin is ${plugin.version}, ${plugin.isCurrent ? "the same build as" : "another build than"} the command.`,
      ),
    );
}

async function updatePlugin(
  context: Context,
  options: { restart?: boolean; yes?: boolean; doctor: boolean },
): Promise<void> {
  const [own, plugin] = [ownCopy(), pluginCopy(context.load().hostConfig, context.paths)];
  const isBehind = plugin && !isSameBuild(plugin, own);
  if (isBehind && plugin.isLinked)
    warn(`OpenClaw loads the plugin from ${plugin.root}, which you have to update yourself.`);
  else if (isBehind && !findHost(context.env)) warn("OpenClaw is not on PATH, so the plugin stays as it is.");
  else if (isBehind) {
    await withProgress("Installing the plugin", () => installPlugin(context, own));
    print(`The plugin is now ${own.version}.`);
    await offerRestart(context, options);
  } else if (options.restart) await offerRestart(context, options);
  if (options.doctor) await runCommand(context, own.root, ["doctor"]);
}

export const define: Define = (command, context) =>
  command
    .option("--check", "only look")
    .option("--dry-run", "the same as --check")
    .addOption(new Option("--json", "only look, and print the report as JSON"))
    .option("--from <source>", "a tarball, clone or git URL; by default where this copy came from")
    .addOption(
      new Option("--plugin-only", "only bring the plugin to this command's version").conflicts([
        "from",
        "check",
        "dryRun",
        "json",
      ]),
    )
    .option("-y, --yes", "ask nothing")
    .option("--restart", "restart the gateway afterwards")
    .option("--no-restart", "do not")
    .option("--no-doctor", "skip the check at the end")
    .addHelpText("after", examples("update --check", "update --restart", "update --from ./multi-clawd-2.1.0.tgz"))
    .action(async (options) => {
      if (options.pluginOnly) return updatePlugin(context, options);
      const [own, plugin] = [ownCopy(), pluginCopy(context.load().hostConfig, context.paths)];
      const origin = options.from ? parseOrigin(options.from) : originOf(own);
      const location = withoutCredentials(origin.location);
      const isBehind = await withProgress(`Looking at ${location}`, () => hasUpdate(origin, own, context.env));
      const report: UpdateReport = {
        version: own.version,
        origin: { kind: origin.kind, location, hasUpdate: isBehind },
        plugin: plugin && { version: plugin.version, isCurrent: isSameBuild(plugin, own) },
      };
      if (options.json) return printJson(report);
      printReport(report);
      if (options.check || options.dryRun) return;
      if (!isBehind) return updatePlugin(context, options);

      const root = await withProgress(`Installing from ${location}`, () => upgrade(origin, own, context.env));
      print("The command is upgraded.");
      // This process's own files are gone by now, so the new command does the rest.
      const restart = options.restart === undefined ? [] : [options.restart ? "--restart" : "--no-restart"];
      const flags = [...restart, ...(options.yes ? ["--yes"] : []), ...(options.doctor ? [] : ["--no-doctor"])];
      await runCommand(context, root, ["update", "--plugin-only", ...flags]);
    });
