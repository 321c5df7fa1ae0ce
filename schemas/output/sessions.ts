import { type Static, Type } from "@sinclair/typebox";
import { Time } from "./overview.ts";

const TextOrNull = (description: string) => Type.Union([Type.String(), Type.Null()], { description });

/** `sessions --json`. */
export const SessionList = Type.Object({
  sessions: Type.Array(
    Type.Object({
      id: Type.String({ description: "Names the run, for `switch` and `attach`." }),
      conversation: Type.String({ description: "Claude Code's session id." }),
      title: TextOrNull("As you or Claude Code gave it."),
      folder: Type.String(),
      account: Type.String(),
      project: TextOrNull("The project whose accounts it uses."),
      running: Type.Boolean(),
      attachable: Type.Boolean(),
      pid: Type.Optional(Type.Number({ description: "The supervisor's, while it runs." })),
      startedAt: Time("When it began."),
      lastAt: Time("When it was last used."),
      endedAt: Type.Optional(Time("When it ended.")),
      resume: Type.String({ description: "The shell command that opens it again." }),
    }),
    { description: "Those that are running, then those that have ended, the latest first." },
  ),
});
export type SessionList = Static<typeof SessionList>;

/** `switch --json`. */
export const SwitchReport = Type.Object({
  dryRun: Type.Boolean(),
  sessions: Type.Array(Type.Object({ id: Type.String(), ok: Type.Boolean(), message: Type.String() })),
});
export type SwitchReport = Static<typeof SwitchReport>;
