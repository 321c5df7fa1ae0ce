import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

/** `update --check --json`. */
export const UpdateReport = Type.Object({
  version: Type.String(),
  origin: Type.Object({
    kind: OneOf(["clone", "git", "tarball"], { description: "How the command was installed." }),
    location: Type.String(),
    hasUpdate: Type.Boolean({ description: "Whether the origin holds another build than the one installed." }),
  }),
  plugin: Type.Optional(Type.Object({ version: Type.String(), isCurrent: Type.Boolean() })),
});
export type UpdateReport = Static<typeof UpdateReport>;
