import { Option } from "@commander-js/extra-typings";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import type { SwitchReport } from "../../../schemas/output/sessions.ts";
import { findAccount } from "../../claude/find-account.ts";
import { findSession, listSessions, requestSwitch } from "../../terminal/sessions.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print, printJson } from "../print.ts";

export const define: Define = (command, { store, now, env, load }) =>
  command
    .argument("[account]", "where to go; by default the best other account")
    .option("--session <id>", "which session; by default the one in this directory, or the only one")
    .addOption(new Option("--all", "every running session").conflicts("session"))
    .option("--now", "move at once, even in a turn or over a half-typed prompt")
    .option("--dry-run", "say what would happen, and move nothing")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("switch", "switch work --session 3fa9c1", "switch work --all --now"))
    .action(async (name, { session, all, now: atOnce = false, dryRun = false, json }) => {
      // A folder is named from this terminal's directory, which the session does not know.
      const account = name === undefined ? undefined : (await findAccount(load().config.accounts, name)).id;
      const running = listSessions(store, now()).filter(({ endedAt }) => endedAt === null);
      const wanted = session ?? env.MULTI_CLAWD_SESSION;
      const chosen = all && running.length > 0 ? running : [findSession(running, wanted, process.cwd())];
      const ask = async (row: (typeof chosen)[number]) => {
        try {
          return { id: row.id, ok: true, message: await requestSwitch(row, account, { dryRun, now: atOnce }) };
        } catch (error) {
          if (!all && !json) throw error;
          return { id: row.id, ok: false, message: messageOf(error) };
        }
      };
      const sessions = await Promise.all(chosen.map(ask));
      if (json) printJson({ dryRun, sessions } satisfies SwitchReport);
      else for (const { id, message } of sessions) print(`${id}: ${plain(message)}`);
      if (dryRun && !json) print("Dry run: nothing was moved.");
      const failed = sessions.filter(({ ok }) => !ok).length;
      if (failed > 0) throw new Fault(`${failed} of ${sessions.length} did not move`, { next: "multi-clawd list" });
    });
