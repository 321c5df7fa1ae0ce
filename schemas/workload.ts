import { type Static, Type } from "@sinclair/typebox";

const Capacity = (description: string) =>
  Type.Number({ exclusiveMinimum: 0, description, expected: "a number over 0" });
const Cost = (description: string) => Type.Number({ minimum: 0, description, expected: "a number, 0 or more" });
const Seconds = (description: string) =>
  Type.Number({ minimum: 0, maximum: 1e10, description, expected: "a number of seconds from the start, 0 to 1e10" });

/** The file that `simulate --workload` reads. Capacities and costs share one unit, whatever it is. */
export const Workload = Type.Object(
  {
    accounts: Type.Array(
      Type.Object(
        {
          id: Type.String({ minLength: 1, expected: "text" }),
          fiveHour: Capacity("What a 5-hour window holds."),
          weekly: Capacity("What a weekly window holds."),
          weeklyResetAt: Seconds("The first weekly reset."),
        },
        { expected: "an object" },
      ),
      { minItems: 1, maxItems: 1000, expected: "a list of 1 to 1000 accounts" },
    ),
    turns: Type.Array(
      Type.Object(
        {
          at: Seconds("When the turn starts."),
          session: Type.String({ description: "The conversation that it belongs to.", expected: "text" }),
          warmCost: Cost("Its cost with the prompt cache."),
          coldCost: Cost("Its cost without."),
        },
        { expected: "an object" },
      ),
      { expected: "a list of turns" },
    ),
  },
  { expected: "an object with accounts and turns" },
);
export type Workload = Static<typeof Workload>;
