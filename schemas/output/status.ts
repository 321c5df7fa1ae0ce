import { type Static, Type } from "@sinclair/typebox";
import { AccountReport, Time } from "./overview.ts";

/** `status <account> --json`. */
export const AccountDetail = Type.Object({
  at: Time("When the report was made."),
  ...AccountReport.properties,
  loginSource: Type.String({ description: "The file, Keychain entry or secret that holds the login." }),
  keychainService: Type.Optional(Type.String({ description: "On macOS, the Keychain entry that Claude Code reads." })),
  projects: Type.Array(Type.String(), { description: "The projects that use it." }),
  paidOverage: Type.Optional(Type.Boolean({ description: "Whether it goes on to paid usage at a limit." })),
  servedAt: Type.Optional(Time("The last turn that it served.")),
  conversations: Type.Number({ description: "Conversations that had a turn on it in the last hour." }),
});
export type AccountDetail = Static<typeof AccountDetail>;
