import { text } from "node:stream/consumers";
import { Argument, Option } from "@commander-js/extra-typings";
import { catalogRows } from "../../../schemas/catalog.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { Define } from "../commands.ts";
import { type Candidate, candidatesFor, type Lookup } from "../completion/candidates.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import type { Context } from "../context.ts";
import { plain, print } from "../print.ts";

const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

const INSTALL = `
Examples, each a line for that shell's start-up file:
  eval "$(multi-clawd completion bash)"
  eval "$(multi-clawd completion zsh)"
  multi-clawd completion fish | source
  multi-clawd completion powershell | Out-String | Invoke-Expression`;

const lookupIn =
  (context: Context): Lookup =>
  (name) => {
    if (/^accounts?$/.test(name)) return context.load().config.accounts.map(({ id, label }) => [id, label ?? ""]);
    if (name === "project") return context.load().config.projects.map((project) => [project.name, ""]);
    return name === "model" ? catalogRows().map(({ id }): Candidate => [id, ""]) : [];
  };

export const define: Define = (command, context, tree) =>
  command
    .addArgument(new Argument("[shell]", "the shell to print the script for").choices(SHELLS))
    .addOption(new Option("--answer").hideHelp())
    .addHelpText("after", INSTALL)
    .action(async (shell, { answer }) => {
      if (shell) return print(SCRIPTS[shell]);
      if (!answer) {
        throw new Fault(`Name a shell: ${SHELLS.join(", ")}`, { call: true, next: "multi-clawd completion --help" });
      }
      const words = (await text(process.stdin)).split(/\r?\n/).slice(0, -1);
      const current = words.pop() ?? "";
      const candidates = candidatesFor(await tree(words[0]), words, current, lookupIn(context));
      for (const [value, description] of candidates) print(`${value}\t${plain(description)}`);
    });
