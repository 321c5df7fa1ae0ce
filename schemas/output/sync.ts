import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";
import { SyncKind, SyncKinds } from "../config/sync.ts";

export const SyncChange = Type.Object({
  account: Type.String(),
  kind: SyncKind,
  name: Type.String(),
  action: OneOf(["added", "updated", "withdrawn", "own", "declined"], {
    description: "own: the account has another of that name, which stays. declined: the user removed the shared one.",
  }),
  from: Type.Optional(Type.String({ description: "The account that it belongs to." })),
});
export type SyncChange = Static<typeof SyncChange>;

/** `sync --json`. It names things and never shows them, since an MCP definition can hold a secret. */
export const SyncReport = Type.Object({
  dryRun: Type.Boolean(),
  kinds: SyncKinds("What is shared."),
  changes: Type.Array(SyncChange),
  faults: Type.Array(Type.String(), { description: "What could not be read or written. The rest was done." }),
});
export type SyncReport = Static<typeof SyncReport>;
