import { Option } from "@commander-js/extra-typings";
import { MODES } from "../../../schemas/config/terminal.ts";
import { shellWord } from "../../../schemas/text.ts";
import { startsSession, wordsOf } from "../../claude/arguments.ts";
import { describeChoice } from "../../pool/describe.ts";
import { planRun, startRun } from "../../terminal/start.ts";
import type { Define } from "../commands.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print } from "../print.ts";

const HELP = examples(
  "run",
  "run -c --model sonnet",
  "run --account work --no-limit-moves",
  'run -p "Summarise README.md"',
  "run -- --help",
);

export const define: Define = (command, context) =>
  command
    .argument("[claude-args...]", "passed on to claude")
    .option("--account <account>", "start on this account")
    .option("--project <name>", "use this project's accounts, whatever the directory")
    .addOption(new Option("--mode <mode>", "at a limit: move, only notify, or do nothing").choices(MODES))
    .option("--no-threshold-moves", "stay on an account that is past the threshold")
    .option("--no-limit-moves", "stay on an account that refuses a turn")
    .option("--no-resume", "at a limit, open a new conversation on the next account")
    .option("--no-wait", "stop when every account is out")
    .option("--continue-message <text>", 'what carries interrupted work on; "" waits for you')
    .option("--attachable", "let `multi-clawd attach` join this session")
    .option("--no-attachable", "do not, whatever the config says")
    .option("--dry-run", "say which account and arguments it would use, and start nothing")
    .allowUnknownOption()
    .addHelpText("after", HELP)
    .action(async (words, { account, project, dryRun, ...flags }) => {
      const given = Object.entries(flags).filter(([name]) => command.getOptionValueSource(name) === "cli");
      const request = { words, account, project, overrides: Object.fromEntries(given) };
      const run = await planRun({ ...context, cwd: process.cwd() }, loadAndWarn(context).config, request);
      if (dryRun) {
        print(plain(describeChoice(run.first, run.model, context.now())));
        print(plain([run.claude, ...(startsSession(run.args) ? wordsOf(run.args) : words)].map(shellWord).join(" ")));
      } else process.exitCode = await startRun(run);
    });
