import { InvalidArgumentError } from "@commander-js/extra-typings";
import { SYNC_KINDS, type SyncKind } from "../../schemas/config/sync.ts";

export const KINDS_HELP = `all, none, or some of ${SYNC_KINDS.join(",")}`;

export function parseKinds(text: string): SyncKind[] {
  const names = text
    .toLowerCase()
    .trim()
    .split(/[\s,]+/);
  if (names.join() === "none") return [];
  const kinds = SYNC_KINDS.filter((kind) => names.includes(kind) || names.join() === "all");
  if (kinds.length < new Set(names).size) throw new InvalidArgumentError(`It must be ${KINDS_HELP}.`);
  return kinds;
}
