import type { Account } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { type Addition, enrol } from "../../accounts/add.ts";
import type { Browser } from "../../accounts/browser.ts";
import { saveToken } from "../../accounts/token.ts";
import { findClaude } from "../../claude/executable.ts";
import { usesToken } from "../../claude/files.ts";
import { inspect } from "../../claude/inspect.ts";
import { editConfig, refuseReadOnly } from "../../config/edit/apply.ts";
import { type Plan, planEdits } from "../../config/edit/plan.ts";
import { installPlugin } from "../../install/openclaw.ts";
import { isSameBuild, ownCopy, pluginCopy } from "../../install/package.ts";
import { authoredConfig, keepReceipt } from "../../install/receipt.ts";
import { BUNDLED, mainChain } from "../../install/wiring.ts";
import { canAsk, confirm } from "../ask.ts";
import { printBackups, printPlan } from "../change.ts";
import type { Context, Loaded } from "../context.ts";
import { loadSound } from "../load.ts";
import { print, warn } from "../print.ts";
import { withProgress } from "../progress.ts";
import { say } from "../table.ts";
import { poolEdits, setupEdits } from "./edits.ts";
import { offer, offerRestart, runCommand } from "./follow-up.ts";
import { type Answers, type Flags, interview } from "./interview.ts";
import { logInEach } from "./log-in.ts";

export interface SetupOptions extends Flags {
  yes?: boolean;
  dryRun?: boolean;
  new?: number;
  lastResort?: boolean;
  login?: boolean;
  browser: Browser;
  restart?: boolean;
  check?: boolean;
}

/** `--new` counts the folders that an earlier run made, so that running the same command again adds none. */
function newFolders({ config }: Loaded, wanted = 0): Addition[] {
  const made = config.accounts.filter(({ folder }) => /[\\/]\.claude-claw\d+(-\d+)?$/.test(folder));
  return Array.from({ length: Math.max(0, wanted - made.length) }, () => ({}));
}

function notesOn({ result }: Plan, { openclaw, model }: Answers): string[] {
  if (openclaw === "absent")
    return ["OpenClaw is not on PATH, so this is for terminal use. Run setup again once it is."];
  if (!model) return [];
  return mainChain(result).some(({ backend }) => backend === BUNDLED)
    ? [
        `${BUNDLED} ends the chain, in case an upgrade of OpenClaw breaks the plugin. It runs on the native login, outside the pool's rules on paid overage; --no-last-resort leaves it out.`,
      ]
    : [`The chain has no last resort, since ${BUNDLED} would bill the native login; --last-resort adds it.`];
}

function saveTokens(added: readonly Account[], additions: readonly Addition[]): void {
  for (const { login, label } of added) {
    const token = additions.find((addition) => addition.token && addition.label === label)?.token;
    if (token && login.kind === "token-file") saveToken(login.file, token);
  }
}

async function signInNew(context: Context, added: readonly Account[], options: SetupOptions): Promise<void> {
  for (const account of added) await enrol(context.store, account, context.now());
  const evidence = context.store.facts.evidence();
  const waiting = (await inspect(context.store, added, context.now()))
    .filter(
      ({ account, obstacle }) =>
        obstacle?.kind === "missing" || !(usesToken(account) || evidence.get(account.id)?.identity),
    )
    .map(({ account }) => account);
  if (waiting.length === 0) return;
  const ids = waiting.map(({ id }) => id);
  if (await offer(options.login, options.yes, `Sign in to ${ids.join(", ")} now?`))
    await logInEach(context, waiting, options);
  else for (const id of ids) print(`To sign in: multi-clawd login ${id}`);
}

export async function setUp(context: Context, options: SetupOptions): Promise<void> {
  const { paths } = context;
  const before = loadSound(context);
  findClaude(before.config, context.env);
  if (!options.dryRun) refuseReadOnly(context);
  const isAsking = !options.yes && canAsk();
  const named = [...options.named, ...newFolders(before, options.new)];
  const check = (additions: Addition[]) => void planEdits(context, poolEdits(additions, paths));
  check(named);
  const answers = await interview(context, before, { ...options, named }, isAsking, check);
  const edits = setupEdits(answers, paths, options.lastResort);
  const plan = planEdits(context, edits);
  if (!plan.result.config.pool?.accounts.length) {
    throw new Fault("The pool would have no account, so nothing was written", {
      call: true,
      next: "multi-clawd setup --found, or --new 2",
    });
  }

  const [own, installed] = [ownCopy(), pluginCopy(before.hostConfig, paths)];
  const installs = answers.openclaw === "yes" && !isSameBuild(installed, own) && !installed?.isLinked;
  if (installed?.isLinked && !isSameBuild(installed, own))
    warn(`OpenClaw loads another build of the plugin, linked from ${installed.root}.`);
  const changes = installs || plan.steps.length > 0;
  print();
  printPlan(plan);
  if (installs)
    await say(`Install the plugin ${own.version} in OpenClaw, accepting the backends that it declares.`, context.env);
  for (const note of notesOn(plan, answers)) await say(note, context.env);
  if (!changes) print("Everything is already set up.");
  else if (options.dryRun) print("Dry run: nothing was written.");
  else if (isAsking && !(await confirm("Make these changes?", true))) return print("Nothing was written.");
  if (options.dryRun) return;

  if (changes) {
    const authored = authoredConfig(paths);
    // The plugin comes first, because the host rejects a chain that names a backend it does not have.
    if (installs) await withProgress("Installing the plugin", () => installPlugin(context, own));
    const { backups, result } = editConfig(context, edits);
    keepReceipt(paths, authored);
    printBackups(backups);
    const added = result.config.accounts.slice(before.config.accounts.length);
    saveTokens(added, answers.additions);
    await signInNew(context, added, options);
    await say(`The pool has ${result.config.pool?.accounts.join(", ")}.`, context.env);
    print("To see it: multi-clawd list\nTo use it in a terminal: multi-clawd run");
  }
  // On a run that changed nothing, only a flag asks for these.
  const after = { ...options, yes: options.yes || !changes };
  if (answers.openclaw === "yes" && (changes || options.restart)) await offerRestart(context, after);
  if (await offer(options.check, after.yes, "Check it all, with one tiny turn on each account?")) {
    await runCommand(context, own.root, ["doctor", "--probe"]);
  }
}
