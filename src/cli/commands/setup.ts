import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { STRATEGY_NAMES } from "../../../schemas/config/pool.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { Addition } from "../../accounts/add.ts";
import { parseTokenRef } from "../../accounts/token.ts";
import { canAsk } from "../ask.ts";
import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { examples } from "../print.ts";
import { browserOption, objectionToModel, pathArgument } from "../setup/options.ts";
import { setUp } from "../setup/set-up.ts";

function count(text: string): number {
  if (!/^\d{1,2}$/.test(text)) throw new InvalidArgumentError("Give a whole number under 100.");
  return Number(text);
}

/** A whole ref stands for its model. */
function modelOf(text: string): string {
  const model = text.replace(/^.*\//, "");
  const objection = objectionToModel(model);
  if (objection) throw new InvalidArgumentError(`${objection}.`);
  return model;
}

const EXAMPLES = examples(
  "setup",
  "setup --dry-run",
  "setup --yes --native --config-dir ~/.claude-second --restart --check",
  "setup --yes --found --no-openclaw",
);

export const define: Define = (command, context) =>
  command
    .option("-y, --yes", "ask nothing: flags and defaults decide, and no found login is pooled unless a flag says so")
    .option(...DRY_RUN)
    .optionsGroup("Logins to pool:")
    .option("--found", "every login that is found on this machine")
    .option("--no-found", "none of them")
    .option("--native", "the login that plain `claude` uses")
    .option("--config-dir <dir...>", "these login folders")
    .option("--token-file <file...>", "these files, each of which holds a setup token")
    .option("--token-ref <ref...>", "these OpenClaw secrets, as env:NAME or source:provider:id")
    .option("--new <count>", "new login folders to sign in to; those that an earlier run made count", count)
    .optionsGroup("The pool:")
    .addOption(new Option("--strategy <name>", "how it chooses; adaptive for a new pool").choices(STRATEGY_NAMES))
    .addOption(
      new Option("--paid-overage <when>", "whether it may spend money").choices(["never", "last-resort"] as const),
    )
    .optionsGroup("OpenClaw:")
    .option("--openclaw", "install and enable the plugin")
    .option("--no-openclaw", "set up for terminal use only")
    .option("--chain", "put the pool first in the default model chain")
    .option("--no-chain", "leave the chain as it is")
    .addOption(
      new Option("--model <model>", "the chain's first model; by default the Claude model that it has").argParser(
        modelOf,
      ),
    )
    .option("--last-resort", "end the chain with claude-cli, even if the native login is not pooled")
    .option("--no-last-resort", "leave claude-cli out of the chain")
    .optionsGroup("Afterwards:")
    .option("--login", "sign in to the new accounts")
    .option("--no-login", "leave that for `multi-clawd login`")
    .addOption(browserOption())
    .option("--restart", "restart the gateway")
    .option("--no-restart", "do not")
    .option("--check", "run doctor, with one tiny turn on each account")
    .option("--no-check", "do not")
    .addHelpText("after", EXAMPLES)
    .action(async (options) => {
      const { native, configDir = [], tokenFile = [], tokenRef = [], yes, dryRun } = options;
      if (!yes && !dryRun && !canAsk()) {
        throw new Fault("setup asks questions, and this is not a terminal", {
          call: true,
          next: "multi-clawd setup --yes --found",
        });
      }
      const named: Addition[] = [
        ...(native ? [{ native }] : []),
        ...configDir.map((dir) => ({ configDir: pathArgument(dir, context.paths) })),
        ...tokenFile.map((file) => ({ tokenFile: pathArgument(file, context.paths) })),
        ...tokenRef.map((ref) => ({ tokenRef: parseTokenRef(ref) })),
      ];
      await setUp(context, { ...options, named });
    });
