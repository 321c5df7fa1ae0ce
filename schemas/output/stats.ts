import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";
import { Time } from "./overview.ts";

export const Totals = Type.Object({
  sessions: Type.Number(),
  activeMs: Type.Number({ description: "The time between each session's messages, less every gap over 5 minutes." }),
  turns: Type.Number({ description: "Prompts that were sent." }),
  requests: Type.Number({ description: "Model requests that were answered, subagents' included." }),
  tokens: Type.Object({
    input: Type.Number(),
    output: Type.Number(),
    cacheWrite: Type.Number(),
    cacheRead: Type.Number(),
  }),
});
export type Totals = Static<typeof Totals>;

/** `stats --json` and `project stats --json`. */
export const Stats = Type.Object({
  since: Time("The start of the period."),
  by: OneOf(["project", "dir", "day", "model"], { description: "What each row is." }),
  rows: Type.Array(Type.Composite([Type.Object({ name: Type.String() }), Totals])),
  total: Totals,
});
export type Stats = Static<typeof Stats>;
