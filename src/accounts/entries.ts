// Accounts as they are written in the config, faulty ones included.
import { Fault } from "../../schemas/fault.ts";
import { asList, asText, dig } from "../../schemas/json.ts";
import type { Edits } from "../config/edit/plan.ts";
import { inBlock, type Path, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";

export const writtenIds = ({ hostConfig }: Loaded) =>
  asList(dig(hostConfig, ...inBlock("accounts"))).map((entry) => asText(dig(entry, "id")));

export function entryPath(loaded: Loaded, id: string): Path {
  const index = writtenIds(loaded).indexOf(id);
  if (index < 0) throw new Fault(`There is no account ${id}`, { call: true, next: "multi-clawd list" });
  return inBlock("accounts", index);
}

export const append =
  (path: Path, value: unknown): Edits =>
  ({ hostConfig }) => {
    const list = asList(dig(hostConfig, ...path));
    return list.includes(value) ? [] : set([...path, list.length], value);
  };

/** A disabled account keeps its place, and still serves when it is named outright. */
export const setEnabled =
  (id: string, enabled: boolean): Edits =>
  (loaded) => {
    const path = [...entryPath(loaded, id), "enabled"];
    const isEnabled = dig(loaded.hostConfig, ...path) ?? true;
    return isEnabled === enabled ? [] : set(path, enabled ? undefined : false);
  };
