import { CommanderError } from "@commander-js/extra-typings";
import { codeOf, Fault, messageOf, remedyFor } from "../../schemas/fault.ts";
import { createContext } from "./context.ts";
import { printError } from "./print.ts";
import { buildProgram } from "./program.ts";

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof Error && error.name === "ExitPromptError") return 130;
  const fault = error instanceof Fault ? error : undefined;
  const usual = fault?.call ? "multi-clawd --help" : "multi-clawd doctor";
  printError(messageOf(error), fault?.next ?? remedyFor(error) ?? usual);
  return fault?.call ? 2 : 1;
}

/** Runs one command. This is the one place where errors are caught and shown. */
export async function main(args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1));
  const context = createContext(env);
  process.once("exit", () => context.store.database.close());
  try {
    const program = await buildProgram(context, (name) => name === (args[0] === "help" ? args[1] : args[0]));
    await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
}
