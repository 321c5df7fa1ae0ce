import { Argument } from "@commander-js/extra-typings";
import { findAccount } from "../../claude/find-account.ts";
import { DIALECTS } from "../../terminal/shell/dialects.ts";
import { labelOf, leaveCode } from "../../terminal/shell/use.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print } from "../print.ts";
import { enterAccount } from "../shell.ts";

/** The shell runs all that is on stdout. */
const say = (message: string) => void process.stderr.write(`${plain(message)}\n`);

export const define: Define = (command, context) =>
  command
    .addArgument(
      new Argument("<shell>", "the shell that runs it").choices(Object.keys(DIALECTS) as (keyof typeof DIALECTS)[]),
    )
    .argument("[account]", "an account, best, or off; without it, say which account the shell is on")
    .addHelpText("after", examples("shell-env bash work", "shell-env fish best", "shell-env zsh off"))
    .action(async (name, wanted) => {
      const { env } = context;
      const shell = DIALECTS[name];
      if (wanted === "off") {
        leaveCode(shell, env).forEach((line) => void print(line));
        return say("This shell names no account.");
      }
      const { config } = context.load();
      if (wanted === undefined || wanted === "--help" || wanted === "-h") {
        const label = labelOf(config, env);
        const state = "account" in label ? `uses ${label.account.id}` : "names no account";
        return say(
          `This shell ${state}. Change that with: use <${[...config.accounts.map(({ id }) => id), "best", "off"].join("|")}>`,
        );
      }
      const account = wanted === "best" ? undefined : await findAccount(config.accounts, wanted);
      const { code, message } = await enterAccount(context, config, shell, account);
      print(code.join("\n"));
      say(message);
    });
