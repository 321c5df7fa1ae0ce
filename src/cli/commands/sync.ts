import { SYNC_KINDS } from "../../../schemas/config/sync.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { SyncChange, SyncReport } from "../../../schemas/output/sync.ts";
import { editConfig } from "../../config/edit/apply.ts";
import { planEdits } from "../../config/edit/plan.ts";
import { inBlock, set } from "../../config/edit/steps.ts";
import { sync } from "../../terminal/sync/index.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { KINDS_HELP, parseKinds } from "../kinds.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { screenWidth, table } from "../table.ts";

function describe({ action, from = "an account that has gone" }: SyncChange): string {
  if (action === "own") return `keeps its own, not ${from}'s`;
  if (action === "declined") return `you removed ${from}'s; --restore brings it back`;
  return action === "withdrawn" ? `withdrawn; it was ${from}'s` : `${action} from ${from}`;
}

async function show({ changes, kinds, dryRun, faults }: SyncReport, width: number): Promise<void> {
  const rows = changes.map((change) => [change.account, change.kind, change.name, describe(change)].map(plain));
  if (rows.length > 0) print(await table(["account", "kind", "name", "change"], rows, width));
  if (dryRun) print("Dry run: no account was changed.");
  else if (faults.length === 0) print(kinds.length > 0 ? `In step: ${kinds.join(", ")}.` : "Nothing is shared.");
}

export const define: Define = (command, context) =>
  command
    .option("--kinds <kinds>", `what to share from now on: ${KINDS_HELP} (at first: all)`, parseKinds)
    .option("--restore", "bring back shared things that you removed from an account")
    .option(...DRY_RUN)
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("sync --dry-run", "sync", "sync --kinds skills,commands", "sync --kinds none"))
    .action(async ({ restore, dryRun, json, ...options }) => {
      let { config } = loadAndWarn(context);
      if (config.accounts.length === 0) throw new Fault("There are no accounts yet", { next: "multi-clawd setup" });
      if (options.kinds || !config.sync?.kinds) {
        const edits = [set(inBlock("sync", "kinds"), options.kinds ?? SYNC_KINDS)];
        const change = json ? (dryRun ? planEdits : editConfig) : changeConfig;
        config = change(context, edits, { dryRun }).result.config;
      }
      const report = await sync(config, { restore, dryRun });
      if (json) printJson(report);
      else await show(report, screenWidth(context.env));
      if (report.faults.length > 0) throw new Fault(report.faults.join("\n"), { next: "multi-clawd sync" });
    });
