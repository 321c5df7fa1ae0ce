import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

export const Finding = Type.Object({
  severity: OneOf(["fault", "note"], { description: "Only a fault makes the command exit with 1." }),
  kind: OneOf(["bypass", "one-account", "unknown-account", "tier-drop", "other-provider", "alias"], {
    description: "What is the matter with the ref.",
  }),
  source: OneOf(["config", "cron", "session"], { description: "Where the ref is kept." }),
  location: Type.String({ description: "A path in openclaw.json, cron:<job id> or session:<key>." }),
  ref: Type.String({ description: "As written." }),
  problem: Type.String(),
  fix: Type.String(),
  fixable: Type.Boolean({ description: "Whether --fix repairs it." }),
});
export type Finding = Static<typeof Finding>;

/** `chain --json`. */
export const ChainReport = Type.Object({
  pool: Type.Optional(Type.String({ description: "The pool's id. Without a pool, nothing can bypass it." })),
  checked: Type.Object(
    { config: Type.Number(), cron: Type.Number(), session: Type.Number() },
    { description: "How many refs were looked at." },
  ),
  findings: Type.Array(Finding, { description: "After --fix, those that remain." }),
  notChecked: Type.Array(Type.Object({ file: Type.String(), cause: Type.String() }), {
    description: "Stores that exist but could not be read.",
  }),
  fixed: Type.Optional(
    Type.Array(Finding, { description: "With --fix, what was repaired, or would be in a dry run." }),
  ),
  backups: Type.Optional(Type.Array(Type.String())),
});
export type ChainReport = Static<typeof ChainReport>;
