import { text } from "node:stream/consumers";
import { Option } from "@commander-js/extra-typings";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { parseObject } from "../../../schemas/json.ts";
import type { HookStatus } from "../../../schemas/output/hook.ts";
import { settingsFile } from "../../claude/files.ts";
import { findAccount } from "../../claude/find-account.ts";
import { ACTIONS, type Action, hookStatus, setHook } from "../../terminal/limit-hook/install.ts";
import { selfOf } from "../../terminal/self.ts";
import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { screenWidth, table } from "../table.ts";

const ACCOUNTS = ["[accounts...]", "only these accounts"] as const;

const actionOption = () =>
  new Option("--action <action>", "show the command that goes on, or run it in a new tmux or herdr pane")
    .choices(ACTIONS)
    .default("notify" as const);

const STATES = {
  installed: "installed",
  absent: "not installed",
  outdated: "outdated; install it again",
  silenced: "silenced by disableAllHooks",
  unreadable: "the file cannot be read",
};

async function accountsNamed(context: Context, names: readonly string[]) {
  const { accounts } = loadAndWarn(context).config;
  if (accounts.length === 0) throw new Fault("There are no accounts yet", { next: "multi-clawd setup" });
  return names.length > 0 ? Promise.all(names.map((name) => findAccount(accounts, name))) : accounts;
}

async function change(context: Context, names: readonly string[], action: Action | undefined, dryRun = false) {
  const [would, did] = action ? ["would be installed in", "installed in"] : ["would be removed from", "removed from"];
  const faults: string[] = [];
  for (const account of await accountsNamed(context, names)) {
    try {
      const isDue = await setHook(account, selfOf(context.paths), action, { dryRun });
      print(`${account.id}: ${isDue ? `${dryRun ? would : did} ${plain(settingsFile(account))}` : "no change"}`);
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  if (faults.length > 0) throw new Fault(faults.join("\n"), { next: "multi-clawd hook status" });
}

export const define: Define = (command, context) => {
  command
    .command("install")
    .description("add the hook to each account's settings.json")
    .argument(...ACCOUNTS)
    .addOption(actionOption())
    .option(...DRY_RUN)
    .action((names, { action, dryRun }) => change(context, names, action, dryRun));

  command
    .command("status")
    .description("show which accounts have it")
    .argument(...ACCOUNTS)
    .option("--json", "print the report as JSON")
    .action(async (names, { json }) => {
      const named = await accountsNamed(context, names);
      const accounts = await Promise.all(named.map((account) => hookStatus(account, selfOf(context.paths))));
      if (json) return printJson({ accounts } satisfies HookStatus);
      const rows = accounts.map(({ account, state, action = "", file }) => [
        account,
        STATES[state],
        action,
        plain(file),
      ]);
      print(await table(["account", "hook", "action", "file"], rows, screenWidth(context.env)));
    });

  command
    .command("uninstall")
    .description("take it out again")
    .argument(...ACCOUNTS)
    .option(...DRY_RUN)
    .action((names, { dryRun }) => change(context, names, undefined, dryRun));

  command
    .command("fire", { hidden: true })
    .addOption(actionOption())
    .action(async ({ action }) => {
      const [{ fire }, { runProcess }] = await Promise.all([
        import("../../terminal/limit-hook/fire.ts"),
        import("../../claude/run-process.ts"),
      ]);
      const input = parseObject(await text(process.stdin)) ?? {};
      await fire({ ...context, run: runProcess, self: selfOf(context.paths), action }, input);
    });

  command.addHelpText(
    "after",
    examples("hook install", "hook install --action reopen", "hook status", "hook uninstall"),
  );
};
