import { Fault } from "../../../schemas/fault.ts";
import type { ChainReport } from "../../../schemas/output/chain.ts";
import { editConfig } from "../../config/edit/apply.ts";
import { planEdits } from "../../config/edit/plan.ts";
import { type Edit, inBlock, set } from "../../config/edit/steps.ts";
import type { Loaded } from "../../config/load.ts";
import { isForTerminalOnly } from "../../config/plugin-use.ts";
import { auditChain, faultsIn } from "../chain/audit.ts";
import { auditConfig } from "../chain/in-config.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { examples, print, printJson } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth } from "../table.ts";
import { drawChain } from "../views/chain.ts";

interface Options {
  fix?: boolean;
  intend?: string[];
  dryRun?: boolean;
  json?: boolean;
}

/** The config with more refs marked as intended. */
function marking(loaded: Loaded, marks: readonly string[]): Loaded {
  const intended = [...new Set([...(loaded.config.chain?.intended ?? []), ...marks])];
  return { ...loaded, config: { ...loaded.config, chain: { intended } } };
}

/** A mistyped mark would leave its ref for `--fix` to change. */
function refuseIdleMarks(loaded: Loaded, marks: readonly string[], { paths }: Context): void {
  const left = (added: string[]) => auditChain(marking(loaded, added), paths).findings.length;
  const idle = marks.find((mark) => !loaded.config.chain?.intended?.includes(mark) && left([mark]) === left([]));
  if (idle === undefined) return;
  throw new Fault(`"${idle}" is not the location or the ref of a finding`, { call: true, next: "multi-clawd chain" });
}

function editsFor(loaded: Loaded, { fix, intend = [] }: Options): Edit[] {
  const marked = marking(loaded, intend);
  return [
    ...(intend.length > 0 ? [set(inBlock("chain", "intended"), marked.config.chain?.intended)] : []),
    ...(fix ? auditConfig(marked).edits : []),
  ];
}

function change(context: Context, before: Loaded, options: Options): ChainReport {
  const { fix, intend = [], dryRun, json } = options;
  if (fix && before.config.pool && isForTerminalOnly(before, context.paths)) {
    throw new Fault("OpenClaw is not set up to use the pool, so a chain that named it would fail", {
      next: "multi-clawd setup --openclaw",
    });
  }
  refuseIdleMarks(before, intend, context);
  const edits = (loaded: Loaded) => editsFor(loaded, options);
  const quietly = dryRun ? planEdits : editConfig;
  const plan = json ? quietly(context, edits) : changeConfig(context, edits, { dryRun });
  if (!json) print(dryRun ? "\nAfter that:\n" : "");
  return {
    ...auditChain(plan.result, context.paths),
    fixed: fix ? auditConfig(marking(before, intend)).findings.filter(({ fixable }) => fixable) : undefined,
    backups: "backups" in plan ? (plan.backups as string[]) : [],
  };
}

export const define: Define = (command, context) =>
  command
    .option("--fix", "repair openclaw.json; cron jobs and session pins get the host's command instead")
    .option("--intend <location-or-ref...>", "mark refs as meant to be as they are")
    .option(...DRY_RUN)
    .option("--all", "show every cron job and session pin that is found, not the first 10")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      examples("chain", "chain --fix --dry-run", "chain --intend agents.defaults.heartbeat.model", "chain --json"),
    )
    .action(async (options) => {
      const loaded = loadAndWarn(context);
      const report =
        options.fix || options.intend
          ? change(context, loaded, options)
          : await withProgress("Reading OpenClaw's stores", async () => auditChain(loaded, context.paths));
      if (options.json) printJson(report);
      else print(await drawChain(report, options.all ?? false, screenWidth(context.env)));
      const isLeftUnfixed = options.dryRun && report.fixed?.length;
      if (faultsIn(report).length > 0 || isLeftUnfixed) process.exitCode = 1;
    });
