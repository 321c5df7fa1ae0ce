import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

export const Result = Type.Object({
  level: OneOf(["ok", "info", "warn", "fail"], { description: "Only fail makes the command exit with 1." }),
  message: Type.String(),
  account: Type.Optional(Type.String({ description: "The account that it is about." })),
  fix: Type.Optional(Type.String({ description: "The command to run, or what to change." })),
});
export type Result = Static<typeof Result>;

/** `doctor --json`. */
export const DoctorReport = Type.Object({
  ok: Type.Boolean({ description: "Whether nothing failed." }),
  checks: Type.Array(Type.Object({ id: Type.String(), title: Type.String(), results: Type.Array(Result) })),
});
export type DoctorReport = Static<typeof DoctorReport>;
