import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

const Step = Type.Object({
  account: Type.String(),
  action: OneOf(["add", "update", "keep", "remove", "skip"], { description: "What a sync does with its row." }),
  reason: Type.Optional(Type.String()),
});
export type HermesStep = Static<typeof Step>;

/** `hermes sync --json` and `hermes doctor --json`. */
export const HermesOutput = Type.Object({
  profile: Type.String(),
  authFile: Type.String(),
  python: Type.String(),
  strategy: Type.String({ description: "Hermes' strategy for its Anthropic pool." }),
  steps: Type.Array(Step),
  otherRows: Type.Integer({ description: "Rows in the pool that are not ours." }),
  written: Type.Boolean(),
  problems: Type.Array(Type.String(), { description: "What `hermes doctor` found." }),
});
export type HermesOutput = Static<typeof HermesOutput>;
