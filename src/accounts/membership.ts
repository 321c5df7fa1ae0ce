// Renaming, removing and ordering accounts, along with everything in the config that names them.
import { Fault } from "../../schemas/fault.ts";
import { asList, dig } from "../../schemas/json.ts";
import type { Edits } from "../config/edit/plan.ts";
import { inBlock, pathText, remove, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";
import { listSelectors } from "../config/model-refs.ts";
import type { Paths } from "../config/paths.ts";
import { membersOf } from "../pool/members.ts";
import { homePath } from "./add.ts";
import { entryPath, writtenIds } from "./entries.ts";
import { backendIds, declareIds, refuseProviderId, undeclareId } from "./providers.ts";
import { retarget } from "./retarget.ts";

const POOL_MEMBERS = inBlock("pool", "accounts");

/** Changes the pool's list of accounts and each project's. */
const inEveryList =
  (change: (ids: unknown[]) => unknown[]): Edits =>
  ({ hostConfig }) => {
    const projects = asList(dig(hostConfig, ...inBlock("projects"))).map((_, at) =>
      inBlock("projects", at, "accounts"),
    );
    return [POOL_MEMBERS, ...projects].map((path) => {
      const ids = dig(hostConfig, ...path);
      return Array.isArray(ids) ? set(path, change(ids)) : [];
    });
  };

/** `from` is an account's id or the pool's. */
export const renameEdits =
  (from: string, to: string, paths: Paths): Edits =>
  (loaded) => {
    if (from === to) return [];
    if (writtenIds(loaded).includes(to) || to === loaded.config.pool?.id) {
      throw new Fault(`The id ${to} is taken`, { call: true, next: "multi-clawd list" });
    }
    refuseProviderId(loaded, to);
    const path = from === loaded.config.pool?.id ? inBlock("pool") : entryPath(loaded, from);
    const account = loaded.config.accounts.find(({ id }) => id === from);
    // A token account's private folder is named after it, and its transcripts stay where they are.
    const hasPrivateFolder =
      account && account.login.kind !== "native" && !dig(loaded.hostConfig, ...path, "configDir");
    const marks = loaded.config.chain?.intended?.map((mark) =>
      mark.startsWith(`${from}/`) ? to + mark.slice(from.length) : mark,
    );
    return [
      set([...path, "id"], to),
      hasPrivateFolder ? set([...path, "configDir"], homePath(account.folder, paths)) : [],
      inEveryList((ids) => ids.map((id) => (id === from ? to : id))),
      marks ? set(inBlock("chain", "intended"), marks) : [],
      retarget([from], to),
      undeclareId(from),
      declareIds,
    ];
  };

/** Where refs to a removed account go. Only a member's may go to the pool unasked: other work was never put there. */
function heirOf(loaded: Loaded, id: string, chosen: string | undefined): string | undefined {
  const heirs = [...backendIds(loaded).filter((other) => other !== id), "claude-cli"];
  if (chosen && !heirs.includes(chosen)) {
    throw new Fault(`--refs-to takes one of ${heirs.join(", ")}`, { call: true, next: "multi-clawd remove --help" });
  }
  const members = membersOf(loaded.config);
  const heir =
    chosen ?? (members.length > 1 && members.some((member) => member.id === id) ? loaded.config.pool?.id : undefined);
  const refs = listSelectors(loaded.hostConfig).flatMap((selector) =>
    selector.refs.filter(({ provider }) => provider === id),
  );
  if (heir || refs.length === 0) return heir;
  throw new Fault(`${id} is still named at ${refs.map(({ path }) => pathText(path)).join(", ")}`, {
    call: true,
    next: `multi-clawd remove ${id} --refs-to <${heirs.join("|")}>`,
  });
}

export const removalEdits =
  (id: string, refsTo?: string): Edits =>
  (loaded) => {
    const heir = heirOf(loaded, id, refsTo);
    return [
      remove(entryPath(loaded, id)),
      inEveryList((ids) => ids.filter((other) => other !== id)),
      heir ? retarget([id], heir) : [],
      undeclareId(id),
    ];
  };

/** Puts these members of the pool first. The others follow as they were. */
export const reorderEdits =
  (first: readonly string[]): Edits =>
  ({ hostConfig }) => {
    const members = asList(dig(hostConfig, ...POOL_MEMBERS));
    const outsider = first.find((id) => !members.includes(id));
    if (outsider) throw new Fault(`${outsider} is not in the pool`, { call: true, next: "multi-clawd setup" });
    return set(POOL_MEMBERS, [...new Set([...first, ...members])]);
  };
