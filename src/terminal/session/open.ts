import type { Account } from "../../../schemas/config/checked.ts";
import type { Admitted } from "../../claude/admit.ts";
import { type Argument, hasFlag, parseArguments, withFlag, withoutFlags, wordsOf } from "../../claude/arguments.ts";
import { launchEnv } from "../../claude/launch.ts";
import { readTail } from "../../claude/tail.ts";
import type { Transcript } from "../../claude/transcripts.ts";
import type { Command } from "../child.ts";
import { gatherFor } from "../gather.ts";
import { reopeningArguments, takeAlong, withWholePaths } from "../reopen.ts";
import { continuationEnv, inheritedEnv } from "../run.ts";
import { composeSettings } from "../settings.ts";
import type { Move, Session } from "./leg.ts";
import { bellSettings, statusLineCommand } from "./plugin.ts";

/** The account that a session is leaving, and what it takes along. */
export type Departure = Omit<Move, "to"> & { from: Account };

/** Other sessions use the siblings while this one is idle, and resets come nearer. */
const REFRESH_S = 60;
const EFFORTS = /^(low|medium|high|xhigh|max)$/;
/** Claude Code does not continue a turn that a hook stopped, so it is asked to. */
const TAKE_UP = "Go ahead with the prompt above.";

async function hasMessages({ file }: Transcript): Promise<boolean> {
  const { refused, rest } = await readTail(file);
  return refused.length > 0 || rest.kind !== "empty";
}

async function reopening(session: Session, choice: Admitted, { from, carry, cause }: Departure) {
  const { conversation, picker, world, visited } = session;
  const { id, effort, permissionMode, opening } = conversation;
  // `/resume` may have led to a conversation with a past of its own.
  if (id) visited.push(...picker.pastOf([id]));
  const isLeft = cause === "limit" && !picker.settings.resume;
  const found = isLeft ? undefined : await takeAlong(id, from, choice.launch.account, world.cwd);
  const transcript =
    found && (carry === "prompt" || (cause === "limit" ? true : await hasMessages(found))) ? found : undefined;
  const isStepped = choice.model !== conversation.model;
  const model = conversation.modelKnown || isStepped ? choice.model : undefined;

  const withoutPrompt = session.args.map((each) =>
    each.flag && each.words[1] === opening && !each.flag.endsWith("-prompt") ? { ...each, words: [each.flag] } : each,
  );
  const flags = reopeningArguments(withWholePaths(withoutPrompt), { transcript, model, permissionMode });
  const args = withFlag(flags, "--effort", !isStepped && EFFORTS.test(effort ?? "") ? effort : undefined);
  if (conversation.remoteControl && !hasFlag(args, "--remote-control", "--rc"))
    args.push(...parseArguments(["--remote-control"]));
  if (carry === "prompt") args.push(...parseArguments([TAKE_UP]));
  const { continueMessage } = picker.settings;
  const env = transcript && carry === "work" && continueMessage !== "" ? continuationEnv(continueMessage) : undefined;
  return { args, env, transcript, isWorking: Boolean(env) || carry === "prompt" };
}

async function opening(session: Session, { launch, model }: Admitted) {
  const { args, picker, conversation, visited } = session;
  visited.push(...picker.pastOf(await gatherFor(session, launch.account)));
  const stepped: Argument[] = withFlag(args, "--model", model === conversation.model ? undefined : model);
  return { args: stepped, env: undefined, transcript: undefined, isWorking: false };
}

/** How to start `claude` on an account, with the conversation put where it will look. */
export async function planLaunch(
  session: Session,
  choice: Admitted,
  plugins: string[],
  departure: Departure | undefined,
) {
  const { picker, world, folder, visited } = session;
  const { args, env, transcript, isWorking } = await (departure
    ? reopening(session, choice, departure)
    : opening(session, choice));
  const { account } = choice.launch;
  // `--add-dir` would ask for trust again. Settings give access, and the variable the directories' skills too.
  const dirs = session.conversation.addedDirs;
  const carried = dirs?.length ? { permissions: { additionalDirectories: dirs } } : undefined;
  const { settings, statusLine } = await composeSettings({
    scope: picker.scope,
    cwd: world.cwd,
    folder: account.folder,
    earlier: visited,
    home: picker.members(account)[0]?.folder,
    transcript,
    ours: { ...bellSettings(folder), ...carried },
  });
  // The status line is also how usage is learnt, so it is ours even when it shows only the user's.
  settings.statusLine = {
    refreshInterval: REFRESH_S,
    ...statusLine,
    type: "command",
    command: statusLineCommand(folder),
  };
  const ours = withFlag(
    dirs ? withoutFlags(args, "--add-dir") : args,
    "--settings",
    folder.write("settings.json", settings),
  );
  const command: Command = {
    program: session.claude,
    args: wordsOf([...ours, ...parseArguments(plugins.flatMap((dir) => ["--plugin-dir", dir]))]),
    cwd: world.cwd,
    env: {
      ...launchEnv(inheritedEnv(world.env, departure !== undefined), choice.launch),
      ...env,
      ...(carried && { CLAUDE_RELAUNCH_SESSION_ADD_DIRS: JSON.stringify(dirs) }),
      MULTI_CLAWD_SESSION: folder.id,
      MULTI_CLAWD_LAUNCH: String(visited.length),
    },
  };
  return { command, statusLine, isWorking, resumes: transcript?.sessionId };
}
