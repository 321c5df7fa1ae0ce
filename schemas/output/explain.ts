import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";
import { StatusReport, Time } from "./overview.ts";

/** `explain --json`. */
export const Explanation = Type.Object({
  at: Time("When the report was made."),
  pool: Type.Optional(Type.String({ description: "The pool's id." })),
  project: Type.Optional(Type.String({ description: "The project whose accounts are used instead of the pool's." })),
  strategy: Type.String(),
  threshold: Type.Number(),
  weeklyThreshold: Type.Number(),
  model: Type.Optional(Type.String({ description: "The model asked for. Absent: caps on single models are ignored." })),
  next: Type.Optional(
    Type.Object({
      account: Type.String(),
      model: Type.Optional(Type.String({ description: "Differs from the one asked for after a step down." })),
      basis: OneOf(["plan", "paid", "retest", "named"], { description: "What the turn would run on." }),
      because: Type.String(),
    }),
  ),
  returns: Type.Optional(Type.Object({ account: Type.String(), at: Time("When the first account is back.") })),
  summary: Type.String(),
  accounts: Type.Array(
    Type.Object({
      id: Type.String(),
      chosen: Type.Boolean(),
      status: Type.Optional(StatusReport),
      why: Type.String({ description: "Completes a sentence that starts with the account's id." }),
    }),
    { description: "The members in order of preference, then the other accounts, which have no status." },
  ),
  notes: Type.Array(Type.String(), { description: "What else bears on the turn." }),
});
export type Explanation = Static<typeof Explanation>;
