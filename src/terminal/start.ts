import type { Account, Config } from "../../schemas/config/checked.ts";
import type { TerminalConfig } from "../../schemas/config/terminal.ts";
import { Fault } from "../../schemas/fault.ts";
import { type Argument, flagValue, hasFlag, parseArguments, startsSession, withDefaults } from "../claude/arguments.ts";
import { findClaude } from "../claude/executable.ts";
import { findAccount } from "../claude/find-account.ts";
import { launchEnv } from "../claude/launch.ts";
import { findTranscript, isSessionId } from "../claude/transcripts.ts";
import { projectNamed } from "../pool/members.ts";
import { relaySignals, startChild } from "./child.ts";
import { allOut } from "./countdown.ts";
import { Picker, type Surroundings } from "./picker.ts";
import type { Run } from "./run.ts";
import { resumeCommand } from "./sessions.ts";
import { namedByUse } from "./shell/use.ts";

export interface RunRequest {
  /** The arguments for `claude`, as typed. */
  words: readonly string[];
  account?: string;
  project?: string;
  overrides: TerminalConfig;
}

function argumentsFor(words: readonly string[], { terminal }: Config): Argument[] {
  const expand = (word: string) => terminal?.aliases?.find(({ name }) => name === word)?.args;
  const typed = parseArguments(words, expand);
  return startsSession(typed) ? withDefaults(typed, parseArguments(terminal?.args ?? [], expand)) : typed;
}

function checkCall(args: readonly Argument[]): void {
  if (hasFlag(args, "--bare")) {
    throw new Fault("--bare makes claude ignore every subscription login", {
      call: true,
      next: "use --safe-mode instead",
    });
  }
  if (!/^(text|json|stream-json)$/.test(flagValue(args, "--output-format") ?? "text")) {
    throw new Fault("--output-format must be text, json or stream-json", { call: true, next: "claude --help" });
  }
}

/** A conversation does not enter a pool unasked, so one that only an outsider holds needs that account named. */
function checkHolder(id: string, reach: readonly Account[], { accounts }: Config, cwd: string): void {
  const holderAmong = (list: readonly Account[]) => {
    const found = findTranscript(
      list.map(({ folder }) => folder),
      id,
      cwd,
    );
    return list.find(({ folder }) => folder === found?.folder);
  };
  const outsider = holderAmong(reach) ? undefined : holderAmong(accounts);
  if (!outsider) return;
  throw new Fault(`That conversation is on ${outsider.id}, which is not among the accounts for this directory`, {
    next: `multi-clawd run --account ${outsider.id} --resume ${id}`,
  });
}

/** `use` names an account too. A member that is at its limit is passed over, as the first turn would leave it anyway. */
async function namedAccount(picker: Picker, { account, project }: RunRequest, env: NodeJS.ProcessEnv, model: string) {
  if (account !== undefined) return findAccount(picker.config.accounts, account);
  const used = project === undefined ? namedByUse(picker.config, env) : undefined;
  const isSpent = used && picker.members().includes(used) && picker.standing(used, model).status.kind === "limited";
  return isSpent ? undefined : used;
}

/** An account that a project shares holds its conversations, and must not lead them out of it. */
function checkProject(id: string, picker: Picker, { store, now }: Surroundings): void {
  const last = store.sessions.recent(now()).find(({ conversation }) => conversation === id);
  const owner = picker.config.projects.find(({ name }) => name === last?.project);
  if (!owner || picker.members().every((member) => owner.accounts.includes(member.id))) return;
  throw new Fault(`That conversation belongs to the project ${owner.name}`, {
    next: resumeCommand({ conversation: id, project: owner.name }),
  });
}

/** Checks a request, and chooses the first account. */
export async function planRun(world: Surroundings, config: Config, request: RunRequest): Promise<Run> {
  const args = argumentsFor(request.words, config);
  checkCall(args);
  if (request.project !== undefined) projectNamed(config, request.project);
  const picker = new Picker(world, { args, project: request.project, overrides: request.overrides }, config);
  const model = await picker.likelyModel();
  const named = await namedAccount(picker, request, world.env, model);
  const members = picker.members();
  if (!named && members.length === 0) {
    const { project } = picker;
    const [owner, next] = project ? [`The project ${project.name}`, "project list"] : ["The pool", "setup"];
    throw new Fault(`${owner} has no accounts for this directory`, { next: `multi-clawd ${next}` });
  }
  const claude = findClaude(config, world.env);
  const conversation = [flagValue(args, "--resume") ?? ""].find(isSessionId);
  if (conversation && !named && request.project === undefined) checkProject(conversation, picker, world);
  if (conversation) checkHolder(conversation, [...members, ...(named ? [named] : [])], config, world.cwd);

  const need = { model, conversation };
  let first = named ? await picker.named(named, need) : await picker.best(need);
  if (first.kind === "exhausted" && !(startsSession(args) && picker.settings.mode === "auto")) {
    // Nothing here will wait for quota. An account that would refuse is still of use; one that would charge is not.
    const refusing = first.standings.find(({ status }) => status.kind === "limited" && status.by.kind === "refusal");
    const usable = startsSession(args) ? refusing?.member.id : (first.returns?.account ?? members[0]?.id);
    const account = members.find(({ id }) => id === usable);
    if (!account) throw allOut(first, world.now());
    first = await picker.named(account, need);
  }
  return { world, picker, claude, words: [...request.words], args, model, first };
}

/** Runs `claude` to its end, and gives its exit code. */
export async function startRun(run: Run): Promise<number> {
  const { args, first, world } = run;
  if (first.kind === "serve" && !startsSession(args)) {
    const command = { program: run.claude, args: run.words, env: launchEnv(world.env, first.launch), cwd: world.cwd };
    const child = startChild(command, "inherit");
    relaySignals(() => child);
    return child.exited;
  }
  // Claude Code prints and exits, too, when its output is not a terminal.
  if (hasFlag(args, "--print") || !process.stdout.isTTY)
    return new (await import("./print/print.ts")).PrintRun(run).finish();
  return (await import("./session/supervise.ts")).supervise(run);
}
