import { Argument } from "@commander-js/extra-typings";
import { messageOf } from "../../../schemas/fault.ts";
import { selfOf } from "../../terminal/self.ts";
import { DIALECTS } from "../../terminal/shell/dialects.ts";
import { initCode, SHELLS } from "../../terminal/shell/init.ts";
import { labelOf } from "../../terminal/shell/use.ts";
import { claudeOption } from "../claude-option.ts";
import type { Define } from "../commands.ts";
import { print, warn } from "../print.ts";

const INSTALL = `
Examples, each a line for that shell's start-up file:
  eval "$(multi-clawd shell-init bash)"
  eval "$(multi-clawd shell-init zsh --claude pooled)"
  multi-clawd shell-init fish --best | source
  multi-clawd shell-init powershell --claude labelled | Out-String | Invoke-Expression`;

export const define: Define = (command, context) =>
  command
    .addArgument(new Argument("<shell>", "the shell to print the code for").choices(SHELLS))
    .addOption(claudeOption("plain"))
    .option("--best", "start each new shell on the best account")
    .addHelpText("after", INSTALL)
    .action(async (shell, { claude, best }) => {
      const { env, paths } = context;
      let projects: string[] = [];
      let start: string[] = [];
      // A fault must not leave a shell without its functions, least of all the `claude` that refuses.
      try {
        const { config } = context.load();
        projects = config.projects.map(({ name }) => name);
        const isChosen = env.MULTI_CLAWD_SESSION || !["none", "best"].includes(labelOf(config, env).kind);
        if (best && !isChosen) {
          const { enterAccount } = await import("../shell.ts");
          const { code, displaced, message } = await enterAccount(context, config, DIALECTS[shell]);
          start = code;
          if (displaced.length > 0) warn(message);
        }
      } catch (error) {
        warn(`multi-clawd: ${messageOf(error)}`);
      }
      print([...initCode(shell, selfOf(paths), projects, claude), ...start].join("\n"));
    });
