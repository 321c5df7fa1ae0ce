import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";
import { Time } from "./overview.ts";

const Used = Type.Union([Type.Number(), Type.Null()], { description: "The fraction used at the move, if known." });
const Side = Type.Object({ account: Type.String(), fiveHour: Used, weekly: Used });

/** `history --json`. */
export const History = Type.Object({
  moves: Type.Array(
    Type.Object({
      at: Time("When it moved."),
      conversation: Type.String(),
      origin: OneOf(["gateway", "terminal"], { description: "Where the conversation runs." }),
      model: Type.String(),
      from: Side,
      to: Side,
      reason: Type.String(),
    }),
    { description: "The latest first." },
  ),
});
export type History = Static<typeof History>;

/** `history --clear --json`. */
export const HistoryCleared = Type.Object({ cleared: Type.Number(), dryRun: Type.Boolean() });
export type HistoryCleared = Static<typeof HistoryCleared>;
