import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

const Amount = Type.Object({
  amount: Type.Number(),
  of: Type.Optional(Type.Number({ description: "The limit, where the provider gives it." })),
  unit: Type.String({ description: "A currency, or what is counted." }),
});
export type Amount = Static<typeof Amount>;

const KeyRow = Type.Object({
  name: Type.String(),
  provider: Type.String(),
  enabled: Type.Boolean(),
  status: OneOf(["ok", "low", "exhausted", "invalid", "unknown"], { description: "What the provider last said." }),
  left: Type.Optional(Amount),
  refillsAt: Type.Optional(Type.Number({ description: "Epoch milliseconds." })),
  checkedAt: Type.Optional(Type.Number({ description: "When the provider said it, in epoch milliseconds." })),
  note: Type.Optional(Type.String()),
});
export type KeyRow = Static<typeof KeyRow>;

/** `keys list --json` and `keys check --json`. */
export const KeysOutput = Type.Object({ keys: Type.Array(KeyRow) });
export type KeysOutput = Static<typeof KeysOutput>;

/** `keys import --json`. */
export const KeysImportOutput = Type.Object({
  lines: Type.Array(
    Type.Object({
      line: Type.Integer(),
      variable: Type.String(),
      outcome: OneOf(["added", "known", "skipped"], { description: "What became of the line." }),
      name: Type.Optional(Type.String({ description: "The stored key's name." })),
      note: Type.Optional(Type.String()),
    }),
  ),
  keys: Type.Array(KeyRow),
});
export type KeysImportOutput = Static<typeof KeysImportOutput>;
