// Choosing an account for a `claude` that starts from a shell.
import type { Account, Config } from "../../schemas/config/checked.ts";
import { Fault } from "../../schemas/fault.ts";
import type { Admitted } from "../claude/admit.ts";
import type { Argument } from "../claude/arguments.ts";
import { describeChoice } from "../pool/describe.ts";
import { Picker } from "../terminal/picker.ts";
import type { Dialect } from "../terminal/shell/dialects.ts";
import { useCode } from "../terminal/shell/use.ts";
import type { Context } from "./context.ts";

export const pickerAt = (context: Context, config: Config, cwd: string, args: readonly Argument[] = []) =>
  new Picker({ ...context, cwd }, { args, overrides: {} }, config);

/** Clears the named account, or else the best one for the directory, for a `claude` that nothing will supervise. */
export async function clearAccount(picker: Picker, now: number, account?: Account): Promise<Admitted> {
  const model = await picker.likelyModel();
  if (account) return picker.named(account, { model });
  const choice = await picker.best({ model });
  if (choice.kind === "serve") return choice;
  const next = picker.members().length > 0 ? "multi-clawd list" : "multi-clawd project list";
  throw new Fault(describeChoice(choice, model, now), { next });
}

/** The code that puts this shell on an account, or on the best one, and a sentence about it. */
export async function enterAccount(context: Context, config: Config, shell: Dialect, wanted?: Account) {
  const { launch } = await clearAccount(pickerAt(context, config, process.cwd()), context.now(), wanted);
  const { code, displaced } = useCode(shell, context.env, launch.account, !wanted);
  const aside = displaced.length > 0 ? ` Set aside until \`use off\`: ${displaced.join(", ")}.` : "";
  return { code, displaced, message: `This shell uses ${launch.account.id}.${aside}` };
}
