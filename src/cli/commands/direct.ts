import { Option } from "@commander-js/extra-typings";
import type { Account } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { DirectOutput } from "../../../schemas/output/direct.ts";
import { findAccount } from "../../claude/find-account.ts";
import { CLAUDE_CLI_WORDS } from "../../integrations/direct/explain.ts";
import { openHost } from "../../integrations/direct/host.ts";
import { type Choice, syncDirect } from "../../integrations/direct/sync.ts";
import { DRY_RUN, printBackups, printPlan } from "../change.ts";
import type { Define } from "../commands.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth, table, wrap } from "../table.ts";

function choicesFrom(accounts: readonly Account[], named: string[], uses: string[], removed: string[]) {
  const choice = async (name: string, keys: Omit<Choice, "id">) => ({
    id: (await findAccount(accounts, name)).id,
    ...keys,
  });
  const pairs = uses.map((use) => {
    const [, name, directProfile] = /^([^=]+)=(.+)$/.exec(use) ?? [];
    if (name) return [name, directProfile] as const;
    throw new Fault("--use takes account=profile", { call: true, next: "multi-clawd direct sync --help" });
  });
  return Promise.all([
    ...named.map((name) => choice(name, { direct: true })),
    ...pairs.map(([name, directProfile]) => choice(name, { directProfile })),
    ...removed.map((name) => choice(name, {})),
  ]);
}

async function printReport(
  { steps, order, claudeCli, written, gatewayTold }: DirectOutput,
  dryRun: boolean,
  width: number,
) {
  const rows = steps.map(({ account = "", profile, action }) => [plain(profile), account, action]);
  if (rows.length > 0) print(await table(["Profile", "Account", "Sync"], rows, width));
  const inUse = steps.some(({ action }) => action !== "remove");
  const lines = [
    ...(inUse ? [`Order: ${plain(order.join(", ") || "nobody")}`, CLAUDE_CLI_WORDS[claudeCli]] : []),
    inUse ? "OpenClaw calls the API itself with these, which may draw on paid usage." : "The direct route is off.",
    dryRun ? "Dry run: nothing was written." : written ? "Written." : "Nothing to change.",
    ...(gatewayTold === false ? ["No gateway answered. If one is running, run `openclaw gateway restart`."] : []),
  ];
  print(await wrap(lines.join("\n"), width));
}

export const define: Define = (command, context) => {
  const help = examples(
    "direct sync claw1 claw2 --dry-run",
    "direct sync --use work=anthropic:manual --claude-cli follow",
    "direct sync --remove claw2",
  );
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  command
    .addHelpText("after", help)
    .command("sync")
    .description("store the named accounts' setup tokens as OpenClaw auth profiles, and order them")
    .argument("[accounts...]", "token accounts to put on the route, besides those already on it")
    .option("--use <account=profile>", "order an existing profile by that account's health", collect)
    .option("--remove <account>", "take an account off the route, and delete the profile stored for it", collect)
    .addOption(
      new Option("--claude-cli <mode>", "claude-cli bills what it does now (default), or may follow the route").choices(
        ["own", "follow"] as const,
      ),
    )
    .option(...DRY_RUN)
    .option("--json", "print the report as JSON")
    .addHelpText("after", help)
    .action(async (named, { use = [], remove = [], claudeCli, dryRun = false, json }) => {
      const choices = await choicesFrom(loadAndWarn(context).config.accounts, named, use, remove);
      const { report, plan, backups } = await withProgress("Asking OpenClaw", async () =>
        syncDirect({ ...context, host: await openHost(context.env), choices, claudeCli, dryRun }),
      );
      if (json) return printJson(report);
      printPlan(plan);
      printBackups(backups);
      await printReport(report, dryRun, screenWidth(context.env));
    });
};
