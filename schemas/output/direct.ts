import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

const Step = Type.Object({
  profile: Type.String({ description: "The auth profile's id." }),
  account: Type.Optional(Type.String()),
  action: OneOf(["store", "keep", "remove", "use"], { description: "`use` is a profile that is not ours to write." }),
});
export type DirectStep = Static<typeof Step>;

/** `direct sync --json`. */
export const DirectOutput = Type.Object({
  steps: Type.Array(Step),
  order: Type.Array(Type.String(), { description: "The `anthropic` auth order, as profile ids." }),
  claudeCli: OneOf(["own", "follow"], { description: "Whether claude-cli keeps its own login or follows the order." }),
  written: Type.Boolean(),
});
export type DirectOutput = Static<typeof DirectOutput>;
