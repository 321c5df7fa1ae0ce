import { realpath } from "node:fs/promises";
import { Fault, ifMissing } from "../../../schemas/fault.ts";
import type { Explanation } from "../../../schemas/output/explain.ts";
import { modelNamed, usualModel } from "../../config/usual-model.ts";
import { percent } from "../../pool/describe.ts";
import { projectFor } from "../../pool/members.ts";
import type { Define } from "../commands.ts";
import { explain } from "../explanation.ts";
import { loadAndWarn } from "../load.ts";
import { examples, paint, plain, print, printJson } from "../print.ts";
import { fields, screenWidth, wrap } from "../table.ts";

async function draw(report: Explanation, width: number): Promise<string> {
  const { threshold, weeklyThreshold } = report;
  const head = fields(
    [
      report.project ? ["project", report.project] : ["pool", report.pool],
      ["strategy", report.strategy],
      ["threshold", `${percent(threshold)} of a 5-hour window, ${percent(weeklyThreshold)} of a weekly one`],
      ["model", report.model && plain(report.model)],
    ],
    width,
  );
  const reasons = report.accounts.map(({ id, chosen, why }) => [id, paint(chosen ? "green" : [], plain(why))] as const);
  const parts = await Promise.all([
    head,
    wrap(paint("bold", plain(report.summary)), width),
    fields(reasons, width, "  "),
    wrap(report.notes.map(plain).join("\n"), width),
  ]);
  return parts.filter(Boolean).join("\n\n");
}

export const define: Define = (command, context) =>
  command
    .option("--model <model>", "the model of the turn (default: the first that your chain asks of the pool)")
    .option("--conversation <id>", "a conversation under way, as `history` names it (default: a new one)")
    .option("--dir <dir>", "the working directory, which may belong to a project", ".")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("explain", "explain --model claude-fable-5", "explain --dir ~/clients/acme"))
    .action(async ({ model, conversation, dir, json }) => {
      const loaded = loadAndWarn(context);
      const real = await realpath(dir).catch(ifMissing(undefined));
      if (!real) throw new Fault(`There is no directory ${dir}`, { call: true, next: "multi-clawd explain --help" });
      const project = projectFor(loaded.config, real);
      if (!project && !loaded.config.pool) throw new Fault("There is no pool yet", { next: "multi-clawd setup" });
      const report = await explain(context, {
        ...loaded,
        project,
        conversation,
        model: modelNamed(model, loaded) ?? usualModel(loaded),
      });
      if (json) printJson(report);
      else print(await draw(report, screenWidth(context.env)));
    });
