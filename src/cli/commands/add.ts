import { existsSync } from "node:fs";
import { Option } from "@commander-js/extra-typings";
import type { Account } from "../../../schemas/config/checked.ts";
import { additionEdits, enrol } from "../../accounts/add.ts";
import { describeIdentity, identityStanding } from "../../accounts/identity.ts";
import { parseTokenRef } from "../../accounts/token.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { loadSound } from "../load.ts";
import { examples, print } from "../print.ts";
import { pathArgument } from "../setup/options.ts";
import { say } from "../table.ts";

const EXAMPLES = examples(
  "add",
  "add --native",
  "add work --config-dir ~/.claude-work --no-pool",
  "add --token-file",
  "add --token-ref env:CLAUDE_TOKEN_2",
);

export const define: Define = (command, context) =>
  command
    .argument("[id]", "its name and backend id; by default the next free clawN")
    .addOption(
      new Option("--native", "use the login that plain `claude` uses").conflicts([
        "configDir",
        "tokenFile",
        "tokenRef",
      ]),
    )
    .option("--config-dir <dir>", "use this login folder; by default a new one")
    .addOption(
      new Option("--token-file [file]", "use a setup token, from this file or a new private one").conflicts("tokenRef"),
    )
    .option("--token-ref <ref>", "use a setup token from an OpenClaw secret: env:NAME or source:provider:id")
    .option("--label <text>", "a name to show")
    .option("--no-pool", "keep it out of the pool, so that only work which names it runs there")
    .option(...DRY_RUN)
    .addHelpText("after", EXAMPLES)
    .action(async (id, { configDir, tokenFile, tokenRef, dryRun, ...rest }) => {
      const { paths, store, now } = context;
      loadSound(context);
      const addition = {
        ...rest,
        id,
        configDir: configDir && pathArgument(configDir, paths),
        tokenFile: typeof tokenFile === "string" ? pathArgument(tokenFile, paths) : tokenFile,
        tokenRef: tokenRef === undefined ? undefined : parseTokenRef(tokenRef),
      };
      const account = changeConfig(context, additionEdits(addition, paths), { dryRun }).result.config.accounts.at(
        -1,
      ) as Account;
      if (dryRun) return;
      await enrol(store, account, now());
      const { identity } = await identityStanding(store, account, now());
      const who = identity ? `, signed in as ${describeIdentity(identity)}` : "";
      await say(
        `Added ${account.id}${who}.${rest.pool ? " The pool's conversations can move to it." : ""}`,
        context.env,
      );
      const hasToken = account.login.kind === "token-file" && existsSync(account.login.file);
      if (!identity && !hasToken) print(`To sign in: multi-clawd login ${account.id}`);
    });
