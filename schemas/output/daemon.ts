import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

/** `daemon status --json`. */
export const DaemonStatus = Type.Object({
  pid: Type.Optional(Type.Number({ description: "The running daemon's process id. Absent when none runs." })),
  installed: Type.Optional(Type.String({ description: "The file that starts the daemon at login." })),
  widget: Type.Optional(Type.String({ description: "The file that starts the widget at login." })),
  onDuty: Type.Optional(
    Type.Object({
      role: OneOf(["gateway", "daemon"], { description: "Who does the polling." }),
      pid: Type.Number(),
    }),
  ),
  log: Type.String({ description: "The daemon's log file." }),
});
export type DaemonStatus = Static<typeof DaemonStatus>;
