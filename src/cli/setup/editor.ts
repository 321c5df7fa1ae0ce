// `config edit`. The user edits a copy, because a running gateway reloads the real file at each save.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { applySources } from "../../config/edit/apply.ts";
import { Draft } from "../../config/edit/draft.ts";
import { refuseNewProblems } from "../../config/edit/plan.ts";
import { loadedFrom } from "../../config/load.ts";
import type { Problem } from "../../config/prune.ts";
import { BLOCK_PATH, readAuthored, readSource } from "../../config/read.ts";
import { substitute } from "../../config/variables.ts";
import { canAsk, confirm } from "../ask.ts";
import { printBackups } from "../change.ts";
import type { Context } from "../context.ts";
import { plain, print, warn } from "../print.ts";

/** A config that does not load is what this command is there to mend. */
function survey({ paths, load }: Context): { holder: string; problems?: Problem[] } {
  try {
    return { holder: new Draft(paths.configFile).fileOf(BLOCK_PATH), problems: load().problems };
  } catch (error) {
    warn(messageOf(error));
    return { holder: paths.configFile };
  }
}

/** EDITOR is a command line of the user's own, so a shell reads it. The path reaches that shell as a variable. */
async function runEditor(file: string, env: NodeJS.ProcessEnv): Promise<void> {
  const isWindows = process.platform === "win32";
  const editor = env.VISUAL || env.EDITOR || (isWindows ? "notepad" : "vi");
  const line = `${editor} "${isWindows ? "%MULTI_CLAWD_FILE%" : "$MULTI_CLAWD_FILE"}"`;
  const { failed } = await execa(line, {
    shell: true,
    env: { ...env, MULTI_CLAWD_FILE: file },
    extendEnv: false,
    stdio: "inherit",
    reject: false,
  });
  if (failed)
    throw new Fault(`${editor} failed, so nothing was written`, { next: "EDITOR=nano multi-clawd config edit" });
}

function objectionTo(context: Context, file: string, text: string, known: Problem[] | undefined): string | undefined {
  const { paths, env } = context;
  try {
    const authored = readAuthored(paths.configFile, (path) => (path === file ? text : readSource(path)));
    const { problems } = loadedFrom(substitute(authored, env), paths);
    refuseNewProblems(known ?? problems, problems);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export async function editInEditor(context: Context, named: string | undefined, dryRun = false): Promise<void> {
  const { holder, problems } = survey(context);
  const file = named ? resolve(named) : holder;
  const before = existsSync(file) ? readSource(file) : undefined;
  mkdirSync(context.paths.stateDir, { recursive: true, mode: 0o700 });
  const copy = join(mkdtempSync(join(context.paths.stateDir, "edit-")), basename(file));
  const original = before ?? "{}\n";
  writeFileSync(copy, original, { mode: 0o600 });
  try {
    for (;;) {
      await runEditor(copy, context.env);
      const after = readSource(copy);
      if (after === original) return print("Nothing was changed.");
      const objection = objectionTo(context, file, after, problems);
      if (!objection) {
        if (!dryRun) printBackups(applySources(context, [{ file, before, after }]));
        print(dryRun ? "Dry run: the edit is valid, and nothing was written." : plain(`Saved ${file}.`));
        return rmSync(copy);
      }
      if (canAsk()) warn(objection);
      if (!canAsk() || !(await confirm("Edit it again?", true)))
        throw new Fault(objection, { next: "multi-clawd config edit" });
    }
  } finally {
    if (existsSync(copy) && readSource(copy) !== original) warn(`Your edit is kept at ${copy}`);
    else rmSync(dirname(copy), { recursive: true });
  }
}
