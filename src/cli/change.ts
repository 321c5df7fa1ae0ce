import { isObject } from "../../schemas/json.ts";
import { editConfig } from "../config/edit/apply.ts";
import { type Edits, type Place, type Plan, planEdits } from "../config/edit/plan.ts";
import { type Path, pathText } from "../config/edit/steps.ts";
import { describeProblem } from "../config/prune.ts";
import { BLOCK_PATH } from "../config/read.ts";
import { redact } from "../config/redact.ts";
import { paint, plain, print, warn } from "./print.ts";

/** For `.option(...DRY_RUN)`. */
export const DRY_RUN = ["--dry-run", "show what would change, and write nothing"] as const;

const SHORT = 60;

/** A value that is too long for a line is shown member by member. */
function printValue(sign: "+" | "-", path: Path, shown: unknown): void {
  const text = JSON.stringify(shown);
  if (text.length > SHORT && (isObject(shown) || Array.isArray(shown))) {
    const members = Array.isArray(shown) ? shown.entries() : Object.entries(shown);
    for (const [key, member] of members) printValue(sign, [...path, key], member);
    return;
  }
  const name = pathText(path).replace(`${pathText(BLOCK_PATH)}.`, "");
  print(paint(sign === "+" ? "green" : "red", plain(`${sign} ${name}: ${text}`)));
}

/** The diff is by key and not by line, because a neighbouring line of openclaw.json may hold a secret. */
export function printPlan({ steps }: Plan): void {
  for (const [file, own] of Map.groupBy(steps, (step) => step.file)) {
    print(paint("bold", plain(file)));
    for (const step of own) {
      if ("before" in step) printValue("-", step.path, redact(step.before, step.path.at(-1)));
      if ("after" in step) printValue("+", step.path, redact(step.after, step.path.at(-1)));
    }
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
