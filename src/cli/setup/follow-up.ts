// What setup, update and uninstall offer once they have changed something.
import { join } from "node:path";
import { execa } from "execa";
import { messageOf } from "../../../schemas/fault.ts";
import { restartGateway } from "../../install/openclaw.ts";
import { canAsk, confirm } from "../ask.ts";
import type { Context } from "../context.ts";
import { plain, print, warn } from "../print.ts";
import { withProgress } from "../progress.ts";

/** A flag decides. Without one the user is asked, and where nobody can be asked the answer is no. */
export async function offer(flag: boolean | undefined, yes: boolean | undefined, question: string): Promise<boolean> {
  return flag ?? (!yes && canAsk() && (await confirm(question, true)));
}

export async function offerRestart(
  context: Context,
  { restart, yes }: { restart?: boolean; yes?: boolean },
): Promise<void> {
  if (!(await offer(restart, yes, "Restart the gateway now?")))
    return print("If a gateway is running: openclaw gateway restart");
  try {
    const said = await withProgress("Restarting the gateway", () => restartGateway(context));
    print(said.split("\n").map(plain).join("\n"));
  } catch (error) {
    // The host restarts only a gateway that it manages. The change is made all the same, and the checks still count.
    warn(`${messageOf(error)}\nIf a gateway is running, restart it the way that you started it.`);
    if (restart) process.exitCode = 1;
  }
}

/** Runs a command of the copy at `root` in this terminal. If it fails, so does this one. */
export async function runCommand({ env }: Context, root: string, args: string[]): Promise<void> {
  const argv = [join(root, "dist", "multi-clawd.js"), ...args];
  const { failed } = await execa(process.execPath, argv, { env, extendEnv: false, stdio: "inherit", reject: false });
  if (failed) process.exitCode = 1;
}
