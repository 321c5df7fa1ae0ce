import { applySteps, type Step } from "../monitor/autostart/apply.ts";
import { planAutostart } from "../monitor/autostart/plan.ts";
import { selfOf } from "../terminal/self.ts";
import type { Context } from "./context.ts";
import { monitorOf } from "./monitor.ts";
import { paint, plain, print } from "./print.ts";
import { withProgress } from "./progress.ts";

export function autostartOf({ paths, env }: Context) {
  const { node, script } = selfOf(paths);
  return { script, ...planAutostart({ paths, env, node, script, platform: process.platform }) };
}

/** Shows the steps and, unless this is a dry run, takes them. */
export async function takeSteps(context: Context, steps: readonly Step[], { dryRun = false }): Promise<void> {
  for (const step of steps) {
    if ("run" in step) print(plain(`run     ${step.run.join(" ")}`));
    else if ("remove" in step) print(plain(`remove  ${step.remove}`));
    else {
      print(plain(`write   ${step.write.path}`));
      if (dryRun) print(paint("dim", step.write.text.trim().replace(/^(?=.)/gm, "          ")));
    }
  }
  if (dryRun) print("Dry run: nothing was changed.");
  else await withProgress("Telling the system", () => applySteps(steps, monitorOf(context).run, context.env));
}
