import { Option } from "@commander-js/extra-typings";
import { loadHostBackend } from "../../config/host-backend.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { examine } from "../doctor/examine.ts";
import { examples, print, printJson } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth } from "../table.ts";
import { drawDoctor } from "../views/doctor.ts";

/** Prints the report, and sets the exit code if a check failed. */
export async function runDoctor(context: Context, { probe, json }: { probe?: string | boolean; json?: boolean } = {}) {
  const report = await withProgress(probe ? "Running live turns and checks" : "Checking", () =>
    examine(context, probe),
  );
  if (json) printJson(report);
  else print(await drawDoctor(report, screenWidth(context.env)));
  if (!report.ok) process.exitCode = 1;
}

export const define: Define = (command, context) =>
  command
    .option(
      "--probe [account]",
      "make one small live turn on each account, or on this one, and one through the gateway",
    )
    .option("--json", "print the report as JSON")
    .addOption(new Option("--load-backend <sdk-core>").hideHelp())
    .addHelpText("after", examples("doctor", "doctor --probe", "doctor --probe claw2", "doctor --json"))
    .action(async ({ loadBackend, ...options }) => {
      if (!loadBackend) return runDoctor(context, options);
      loadHostBackend(loadBackend);
      // The host's modules may have left timers running.
      process.exit(0);
    });
