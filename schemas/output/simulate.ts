import { type Static, Type } from "@sinclair/typebox";
import { OneOf, STRATEGY_NAMES } from "../config/pool.ts";

const Count = (description: string) => Type.Integer({ minimum: 0, description });
const Work = (description: string) => Type.Number({ description: `${description} In the workload's unit.` });

export const Outcome = Type.Object({
  refused: Count("Turns that no account served."),
  refusedForTheWeek: Count("Those of them that found every weekly window full."),
  moves: Count("Cold turns that would have been warm by staying."),
  spent: Work("The cost of the turns served."),
  spentOnMoves: Work("The part of that which moves added."),
  weeklyExpired: Work("Weekly quota left at the reset of a window that lay wholly within the workload."),
});
export type Outcome = Static<typeof Outcome>;

/** `simulate --json`. */
export const Simulation = Type.Object({
  source: OneOf(["file", "builtin", "transcripts"], { description: "Where the turns came from." }),
  turns: Count("How many were played."),
  days: Type.Number({ description: "From the start to the last turn." }),
  accounts: Type.Array(Type.Object({ id: Type.String(), fiveHour: Type.Number(), weekly: Type.Number() })),
  strategies: Type.Record(Type.String(), Outcome, { description: "By name." }),
  best: OneOf(STRATEGY_NAMES, { description: "The fewest refused turns; of equals, `adaptive`." }),
  whatIf: Type.Array(
    Type.Object({
      kind: OneOf(["account", "plan", "warm-up"], { description: "What was changed." }),
      change: Type.String({ description: "The same in words." }),
      outcome: Outcome,
    }),
    { description: "Each is played with the best strategy." },
  ),
  assumptions: Type.Array(Type.String()),
});
export type Simulation = Static<typeof Simulation>;
