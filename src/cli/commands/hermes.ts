import { Option } from "@commander-js/extra-typings";
import type { HermesOutput } from "../../../schemas/output/hermes.ts";
import { runProcess } from "../../claude/run-process.ts";
import { findHermes } from "../../integrations/hermes/install.ts";
import { HERMES_STRATEGIES } from "../../integrations/hermes/python.ts";
import { examineHermes, syncHermes } from "../../integrations/hermes/sync.ts";
import type { Define } from "../commands.ts";
import { examples, paint, plain, print, printJson } from "../print.ts";
import { withProgress } from "../progress.ts";
import { fields, screenWidth, table, wrap } from "../table.ts";

async function printReport(report: HermesOutput, verdicts: readonly string[], width: number): Promise<void> {
  const facts = [
    ["Profile", `${report.profile} (${plain(report.authFile)})`],
    ["Strategy", plain(report.strategy)],
    ["Other rows", String(report.otherRows)],
  ] as const;
  const rows = report.steps.map(({ account, action, reason }) => [plain(account), action, plain(reason ?? "")]);
  print(`${await fields(facts, width)}\n`);
  if (rows.length > 0) print(`${await table(["Account", "Sync", "Why"], rows, width)}\n`);
  for (const verdict of verdicts) print(await wrap(verdict, width));
}

function describeSync({ written, steps }: HermesOutput, dryRun?: boolean): string[] {
  const imported = steps.some(({ action }) => action !== "skip" && action !== "remove");
  const done = written ? "Written, and read back." : "Nothing to change.";
  return [
    dryRun ? "Dry run: nothing was written." : done,
    imported
      ? "Hermes calls the API itself with these tokens, which may draw on paid extra usage."
      : "No account in the pool has an oauthTokenFile that Hermes can take.",
  ];
}

export const define: Define = (command, { env, paths, load }) => {
  const subcommand = (name: string, description: string) =>
    command
      .command(name)
      .description(description)
      .option("--profile <name>", "the Hermes profile (default: the one that `hermes` would use)")
      .option("--python <path>", "the Python that Hermes runs in, when it is not found")
      .option("--json", "print JSON");
  const callerFor = async ({ profile, python }: { profile?: string; python?: string }) => {
    const outside = { env, run: runProcess };
    const hermes = await findHermes({ ...outside, home: paths.home, platform: process.platform, profile, python });
    return { ...outside, hermes };
  };
  command.addHelpText("after", examples("hermes sync --dry-run", "hermes doctor"));

  subcommand("sync", "put the pool's token-file accounts in Hermes' Anthropic pool")
    .addOption(new Option("--strategy <name>", "also set how Hermes picks among them").choices(HERMES_STRATEGIES))
    .option("--hide-root-rows", "go on when the profile's first rows would hide the default profile's")
    .option("--dry-run", "change nothing")
    .addHelpText("after", examples("hermes sync", "hermes sync --profile coder --strategy round_robin"))
    .action(async (options) => {
      const caller = await callerFor(options);
      const report = await withProgress("Asking Hermes", () => syncHermes(load().config, caller, options));
      if (options.json) printJson(report);
      else await printReport(report, describeSync(report, options.dryRun), screenWidth(env));
    });

  subcommand("doctor", "check that Hermes can be reached and has the pool's tokens")
    .addHelpText("after", examples("hermes doctor --profile coder"))
    .action(async (options) => {
      const caller = await callerFor(options);
      const report = await withProgress("Asking Hermes", () => examineHermes(load().config, caller));
      const problems = report.problems.map((problem) => `${paint("red", "✗")} ${plain(problem)}`);
      const verdicts = problems.length > 0 ? problems : [`${paint("green", "✓")} Hermes is in step with the pool.`];
      if (problems.length > 0) process.exitCode = 1;
      if (options.json) printJson(report);
      else await printReport(report, verdicts, screenWidth(env));
    });
};
