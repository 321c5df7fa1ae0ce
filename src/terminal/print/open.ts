import type { Admitted } from "../../claude/admit.ts";
import { hasFlag, parseArguments, withFlag, withoutFlags, wordsOf } from "../../claude/arguments.ts";
import { ALLOW_ACCOUNT_SWITCH, readFlags } from "../../claude/features.ts";
import { launchEnv } from "../../claude/launch.ts";
import { gatherFor } from "../gather.ts";
import { prepareFolder } from "../prepare.ts";
import { reopeningArguments, takeAlong } from "../reopen.ts";
import { continuationEnv, inheritedEnv, type Run } from "../run.ts";
import { RunFolder } from "../run-folder.ts";
import { composeSettings } from "../settings.ts";
import type { Progress } from "./attempt.ts";

const STREAMING = parseArguments(["--print", "--output-format", "stream-json", "--verbose"]);

/** Returns a function that says how to start each `claude` of a print run, with the conversation put where it will look. */
export function launchPlanner(run: Run, tell: (message: string) => void) {
  const { picker, world, claude } = run;
  const { cwd } = world;
  const earlier: string[] = [];
  let folder: RunFolder | undefined;
  let flags: Set<string> | undefined;

  return async (choice: Admitted, last: Admitted | undefined, { id, permissionMode }: Progress) => {
    const { account } = choice.launch;
    const env = launchEnv(inheritedEnv(world.env, Boolean(last)), choice.launch);
    const from = hasFlag(run.args, "--no-session-persistence") ? undefined : last?.launch.account;
    const [transcript, meant] = await Promise.all([
      from && takeAlong(id, from, account, cwd),
      from ? [] : gatherFor(run, account),
      prepareFolder(run, account, tell),
    ]);
    const model = last || choice.model !== run.model ? choice.model : undefined;
    let args = transcript
      ? reopeningArguments(run.args, { transcript, model, permissionMode })
      : withFlag(run.args, "--model", model);
    earlier.push(...picker.pastOf(meant));
    if (earlier.some((dir) => dir !== account.folder)) {
      const { settings } = await composeSettings({
        scope: picker.scope,
        cwd,
        folder: account.folder,
        earlier,
        transcript,
      });
      folder ??= new RunFolder(world.paths.stateDir);
      args = withFlag(args, "--settings", folder.write("settings.json", settings));
    }
    if (hasFlag(args, "--resume", "--continue") && picker.siblingsOf(account).length > 0) {
      flags ??= await readFlags((await import("../../claude/run-process.ts")).runProcess, claude, env);
      if (flags?.has(ALLOW_ACCOUNT_SWITCH)) args.push(...parseArguments([ALLOW_ACCOUNT_SWITCH]));
    }
    earlier.push(account.folder);
    if (transcript) {
      Object.assign(env, continuationEnv(picker.settings.continueMessage));
      // With text input `claude` refuses to start without a prompt, and a prompt would run as a second turn.
      args = withFlag(args, "--input-format", "stream-json");
    }
    const words = wordsOf([...withoutFlags(args, "--print", "--output-format", "--verbose"), ...STREAMING]);
    return { command: { program: claude, args: words, env, cwd }, transcript: transcript?.file };
  };
}
