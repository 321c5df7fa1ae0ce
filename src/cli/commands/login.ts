import { Option } from "@commander-js/extra-typings";
import { Fault } from "../../../schemas/fault.ts";
import { findAccount } from "../../claude/find-account.ts";
import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { loadAndWarn } from "../load.ts";
import { examples, plain, print } from "../print.ts";
import { logIn, logInEach } from "../setup/log-in.ts";
import { browserOption } from "../setup/options.ts";

const EXAMPLES = examples(
  "login claw2 --email me@example.com",
  "login claw2 --browser none",
  "login --all",
  "login claw3 --token-stdin < token.txt",
);

export const define: Define = (command, context) =>
  command
    .argument("[account]", "its id, position, folder or part of its email")
    .addOption(new Option("--all", "every account, one after another").conflicts(["email", "tokenStdin"]))
    .option("--email <email>", "fill this in on the sign-in page; by default the pinned one")
    .option("--sso", "sign in through single sign-on")
    .addOption(browserOption())
    .option("--token-stdin", "for a token account: read its token from standard input")
    .option(...DRY_RUN)
    .addHelpText("after", EXAMPLES)
    .action(async (name, { all, dryRun, ...options }) => {
      const wrong = (message: string) => new Fault(message, { call: true, next: "multi-clawd login --help" });
      if (Boolean(name) === Boolean(all)) throw wrong("Name one account, or give --all");
      const { accounts } = loadAndWarn(context).config;
      if (accounts.length === 0) throw new Fault("There are no accounts yet", { next: "multi-clawd setup" });
      const one = name ? await findAccount(accounts, name) : undefined;
      if (options.tokenStdin && one?.login.kind !== "token-file") throw wrong(`${one?.id} has no token file`);
      if (!dryRun) return one ? logIn(context, one, options) : logInEach(context, accounts, options);
      for (const { id, login, folder } of one ? [one] : accounts) {
        const place = login.kind === "token-file" ? login.file : folder;
        print(
          plain(
            login.kind === "token-ref"
              ? `Would say how to store the token of ${id}.`
              : `Would sign in ${id}, into ${place}.`,
          ),
        );
      }
    });
