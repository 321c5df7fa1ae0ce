import type { Account, Config } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { hasFlag, parseArguments, startsSession } from "../../claude/arguments.ts";
import { membersOf, projectFor, projectNamed } from "../../pool/members.ts";
import { labelOf } from "./use.ts";

export const CLAUDE_MODES = ["plain", "pooled", "labelled"] as const;
export type ClaudeMode = (typeof CLAUDE_MODES)[number];

/** How a launcher starts `claude`: as it is, on one account, on the best one for the directory, or through `run`. */
export type Route =
  { kind: "straight" } | { kind: "account"; account: Account } | { kind: "best" } | { kind: "run"; options: string[] };

export interface Call {
  mode: ClaudeMode;
  project?: string;
  words: readonly string[];
  env: NodeJS.ProcessEnv;
  /** A real path. */
  cwd: string;
}

/** These start no session here, but they do spend an account's quota. */
const SPENDING = ["agents", "remote-control", "ultrareview"];

function spends(words: readonly string[]): boolean {
  const args = parseArguments(words);
  const first = args.find(({ flag }) => !flag)?.words[0];
  if (hasFlag(args, "--help", "--version")) return false;
  return first === undefined || SPENDING.includes(first) || startsSession(parseArguments(["--", first]));
}

function unlabelled(config: Config, cwd: string): Fault {
  const project = projectFor(config, cwd);
  const launchers = (project ? [project] : config.projects).map(({ name }) => `cc-${name}, `).join("");
  return new Fault("This shell names no account, and claude is set to start only where one is named", {
    call: true,
    next: `${launchers}use <account>, or multi-clawd run`,
  });
}

export function routeOf(config: Config, { mode, project, words, env, cwd }: Call): Route {
  if (project !== undefined) return { kind: "run", options: ["--project", projectNamed(config, project).name] };
  const label = labelOf(config, env);
  // A supervised session and OpenClaw have each chosen the account already, and a second choice would undo theirs.
  if (env.MULTI_CLAWD_SESSION || env.OPENCLAW_CLI || label.kind === "foreign" || !spends(words))
    return { kind: "straight" };

  if (mode === "pooled") return { kind: "run", options: label.kind === "named" ? ["--account", label.account.id] : [] };
  if (!("account" in label)) {
    if (mode === "labelled") throw unlabelled(config, cwd);
    return { kind: "straight" };
  }
  // `use best` chose for the directory that the shell was in then.
  const isMember = membersOf(config, projectFor(config, cwd)).includes(label.account);
  return label.kind === "named" || isMember ? { kind: "account", account: label.account } : { kind: "best" };
}
