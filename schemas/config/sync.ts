import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "./pool.ts";

export const SYNC_KINDS = ["skills", "agents", "commands", "rules", "plugins", "claude-md", "mcp"] as const;
export type SyncKind = (typeof SYNC_KINDS)[number];

export const SyncKind = OneOf(SYNC_KINDS, { description: "A kind of thing that accounts can share." });
export const SyncKinds = (description: string) => Type.Array(SyncKind, { description });

export const SyncConfig = Type.Object({
  kinds: Type.Optional(
    SyncKinds(
      "What the accounts of one pool or project share, at `sync` and whenever a terminal session starts or moves.",
    ),
  ),
});
export type SyncConfig = Static<typeof SyncConfig>;
