import type { History, HistoryCleared } from "../../../schemas/output/history.ts";
import { percent } from "../../pool/describe.ts";
import type { Move } from "../../pool/store/moves.ts";
import type { Define } from "../commands.ts";
import { parseCount } from "../parse.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { screenWidth, table } from "../table.ts";

type Entry = History["moves"][number];

const entryOf = ({ at, conversation, origin, model, reason, ...move }: Move): Entry => ({
  at,
  conversation,
  origin,
  model,
  from: { account: move.fromAccount, fiveHour: move.fromFiveHour, weekly: move.fromWeekly },
  to: { account: move.toAccount, fiveHour: move.toFiveHour, weekly: move.toWeekly },
  reason,
});

/** `2027-01-02 18:55`. Intl would cost more than the rest of the command. */
const localTime = (at: number) =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");

const side = ({ account, fiveHour, weekly }: Entry["from"]) =>
  `${account} ${[fiveHour, weekly].map((used) => (used === null ? "?" : percent(used))).join("/")}`;

function draw(moves: readonly Entry[], width: number): Promise<string> {
  const rows = moves
    .toReversed()
    .map(({ at, from, to, model, origin, conversation, reason }) =>
      [localTime(at), side(from), side(to), model, `${origin} ${conversation}`, reason].map(plain),
    );
  return table(["time", "from (5h/week)", "to (5h/week)", "model", "conversation", "reason"], rows, width);
}

export const define: Define = (command, { store, env }) =>
  command
    .option("-n, --count <count>", "how many of the latest moves to show", parseCount, 20)
    .option("--clear", "forget every move")
    .option("--dry-run", "with --clear, only count them")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("history", "history -n 100 --json", "history --clear"))
    .action(async ({ count, clear, dryRun = false, json }) => {
      if (clear) {
        const cleared = dryRun ? store.moves.count() : store.moves.clear();
        if (json) printJson({ cleared, dryRun } satisfies HistoryCleared);
        else print(`${dryRun ? "Would forget" : "Forgot"} ${cleared} ${cleared === 1 ? "move" : "moves"}.`);
        return;
      }
      const moves = store.moves.latest(count).map(entryOf);
      if (json) printJson({ moves } satisfies History);
      else print(moves.length > 0 ? await draw(moves, screenWidth(env)) : "No conversation has moved yet.");
    });
