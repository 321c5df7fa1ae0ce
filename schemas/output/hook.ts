import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

/** `hook status --json`. */
export const HookStatus = Type.Object({
  accounts: Type.Array(
    Type.Object({
      account: Type.String(),
      file: Type.String({ description: "The settings file that holds the hook, or would." }),
      state: OneOf(["installed", "absent", "outdated", "silenced", "unreadable"], {
        description: "outdated: it names another installation of ours. silenced: the file sets disableAllHooks.",
      }),
      action: Type.Optional(OneOf(["notify", "reopen"], { description: "What it does at a limit." })),
    }),
  ),
});
export type HookStatus = Static<typeof HookStatus>;
