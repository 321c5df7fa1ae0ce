import { Command } from "@commander-js/extra-typings";
import about from "../../package.json" with { type: "json" };
import { COMMANDS, type Tree } from "./commands.ts";
import type { Context } from "./context.ts";
import { examples } from "./print.ts";

/** The command tree. Every command has its summary; only those that `wanted` accepts are loaded in full. */
export async function buildProgram(context: Context, wanted: (name: string) => boolean): Promise<Command> {
  const program = new Command("multi-clawd")
    .description(about.description)
    .version(about.version)
    .enablePositionalOptions()
    .configureHelp({ minWidthToWrap: 16 })
    .exitOverride()
    .showHelpAfterError("next: add --help to see the usage")
    .addHelpText("after", examples("setup", "list", "run", "doctor --probe"));
  const tree: Tree = (loaded) => buildProgram(context, (name) => name === loaded);
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const [name, { summary, load }] of Object.entries(entries)) {
      const command = program.command(name).description(summary).helpGroup(`${heading}:`);
      if (wanted(name)) (await load()).define(command, context, tree);
    }
  }
  return program;
}
