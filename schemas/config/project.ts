import { type Static, Type } from "@sinclair/typebox";
import { BackendId, Text } from "./account.ts";
import { SyncKinds } from "./sync.ts";

export const ProjectConfig = Type.Object({
  name: BackendId("The project's name."),
  dirs: Type.Array(Text("A directory."), { description: "Work in or below these uses only the project's accounts." }),
  accounts: Type.Array(Text("An account id."), { description: "The project's accounts, in order of preference." }),
  shared: Type.Optional(
    Type.Boolean({ default: false, description: "Let those of them that are in the pool serve other work too." }),
  ),
  inherit: Type.Optional(
    SyncKinds("What `sync` also brings to the project's accounts from the pool's. Nothing goes back."),
  ),
});
export type ProjectConfig = Static<typeof ProjectConfig>;
