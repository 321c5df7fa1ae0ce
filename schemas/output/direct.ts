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
  claudeCli: OneOf(["own", "follow"], { description: "Whether the order may change what claude-cli bills." }),
  written: Type.Boolean(),
  gatewayTold: Type.Optional(Type.Boolean({ description: "Whether a running gateway took up a change of profiles." })),
});
export type DirectOutput = Static<typeof DirectOutput>;
