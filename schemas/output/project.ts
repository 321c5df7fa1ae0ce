import { type Static, Type } from "@sinclair/typebox";
import { SyncKinds } from "../config/sync.ts";

/** `project list --json`. */
export const ProjectList = Type.Object({
  projects: Type.Array(
    Type.Object({
      name: Type.String(),
      dirs: Type.Array(Type.String(), { description: "Real paths." }),
      accounts: Type.Array(Type.String()),
      shared: Type.Boolean(),
      inherit: SyncKinds("What sync brings from the pool."),
    }),
  ),
  current: Type.Optional(Type.String({ description: "The project that holds the working directory." })),
  elsewhere: Type.Array(Type.String(), { description: "The accounts that serve every other directory." }),
});
export type ProjectList = Static<typeof ProjectList>;
