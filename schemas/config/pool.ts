import { type Static, Type } from "@sinclair/typebox";
import { BackendId, Text } from "./account.ts";

export const STRATEGY_NAMES = [
  "ordered",
  "reset-aware",
  "adaptive",
  "headroom",
  "drain",
  "balanced",
  "manual",
] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

export const OneOf = <const T extends string>(values: readonly T[], options: { description: string; default?: T }) =>
  Type.Union(
    values.map((value) => Type.Literal(value)),
    { ...options, expected: `one of ${values.join(", ")}` },
  );

export const Fraction = (description: string, options: { default?: number } = {}) =>
  Type.Number({ minimum: 0, maximum: 1, description, expected: "a fraction from 0 to 1, such as 0.85", ...options });

export const POOL_DEFAULTS = { id: "clawd", threshold: 0.85, minDwellMs: 600_000, staleAfterMs: 21_600_000 };

const Pin = Type.Object({
  agentDirIncludes: Type.Optional(Text("Matches agents whose folder contains this text.")),
  workspaceDirIncludes: Type.Optional(Text("Matches workspaces whose path contains this text.")),
});

export const PoolConfig = Type.Object({
  id: Type.Optional({ ...BackendId("The pool's backend id."), default: POOL_DEFAULTS.id }),
  label: Type.Optional(Type.String({ description: "A name to show." })),
  accounts: Type.Optional(
    Type.Array(Text("An account id."), { description: "The members, in order of preference. The first is home." }),
  ),
  strategy: Type.Optional(OneOf(STRATEGY_NAMES, { default: "ordered", description: "How the account is chosen." })),
  utilizationThreshold: Type.Optional(
    Fraction(
      "The share of a window after which turns go to a sibling. When absent: 0.85 for ordered and reset-aware, 0.99 for headroom, and the whole window for the others.",
    ),
  ),
  weeklyUtilizationThreshold: Type.Optional(
    Fraction("The same for day, week and month windows. Defaults to utilizationThreshold."),
  ),
  paidOverage: Type.Optional(
    OneOf(["never", "last-resort"], {
      default: "never",
      description: "Whether the pool may choose an account that is on paid overage when no sibling has plan quota.",
    }),
  ),
  rotateOnOverage: Type.Optional(
    Type.Boolean({ default: false, description: "Apply the threshold to the purchased-overage budget too." }),
  ),
  minDwellMs: Type.Optional(
    Type.Number({
      minimum: 0,
      default: POOL_DEFAULTS.minDwellMs,
      description: "How long a conversation stays on a healthy account before it returns to a preferred one.",
    }),
  ),
  staleAfterMs: Type.Optional(
    Type.Number({
      minimum: 0,
      default: POOL_DEFAULTS.staleAfterMs,
      description: "How long a reading with no reset time counts.",
    }),
  ),
  degrade: Type.Optional(
    Type.Object({
      ladder: Type.Optional(
        Type.Array(Text("A model id."), {
          description: "Models to step down to, in order, when no account can serve the one asked for.",
        }),
      ),
      pins: Type.Optional(Type.Array(Pin, { description: "Agents and workspaces that never step down." })),
    }),
  ),
  models: Type.Optional(Type.Array(Text("A model id."), { description: "Extra catalog rows for the pool." })),
  defaultModel: Type.Optional(Text("The model that probes use.")),
});
export type PoolConfig = Static<typeof PoolConfig>;
