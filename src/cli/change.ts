import { editConfig } from "../config/edit/apply.ts";
import { type Edits, type Place, type Plan, planEdits } from "../config/edit/plan.ts";
import { type Path, pathText, type Step } from "../config/edit/steps.ts";
import { describeProblem } from "../config/prune.ts";
import { BLOCK_PATH } from "../config/read.ts";
import { redact } from "../config/redact.ts";
import { paint, plain, print, warn } from "./print.ts";

/** For `.option(...DRY_RUN)`. */
export const DRY_RUN = ["--dry-run", "show what would change, and write nothing"] as const;

function printValue(sign: "+" | "-", path: Path, value: unknown): void {
  const shown = redact(value, path.at(-1));
  const short = JSON.stringify(shown);
  const name = pathText(path).replace(`${pathText(BLOCK_PATH)}.`, "");
  for (const line of `${name}: ${short.length <= 60 ? short : JSON.stringify(shown, null, 2)}`.split("\n")) {
    print(paint(sign === "+" ? "green" : "red", `${sign} ${plain(line)}`));
  }
}

function printStep(step: Step): void {
  if (step.kind === "rename") print(paint("yellow", plain(`~ ${pathText(step.path)} → ${JSON.stringify(step.key)}`)));
  if ("before" in step) printValue("-", step.path, step.before);
  if ("after" in step) printValue("+", step.path, step.after);
}

/** The diff is by key and not by line, because a neighbouring line of openclaw.json may hold a secret. */
export function printPlan({ steps }: Plan): void {
  for (const [file, own] of Map.groupBy(steps, (step) => step.file)) {
    print(paint("bold", plain(file)));
    own.forEach(printStep);
  }
}

export function printBackups(backups: readonly string[]): void {
  for (const backup of backups) print(paint("dim", `Backup: ${plain(backup)}`));
}

/** How a command changes openclaw.json: it shows the diff and, unless this is a dry run, writes it. */
export function changeConfig(place: Place, edits: Edits, { dryRun = false } = {}): Plan {
  const plan = dryRun ? { ...planEdits(place, edits), backups: [] } : editConfig(place, edits);
  printPlan(plan);
  printBackups(plan.backups);
  for (const problem of plan.result.problems) warn(describeProblem(problem));
  if (plan.steps.length === 0) print("The config needs no change.");
  else if (dryRun) print("Dry run: nothing was written.");
  return plan;
}
