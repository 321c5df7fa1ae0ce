// `claude-cli` behind the pool in the default chain. It bills the native login, whatever the pool's settings say.
import type { Account } from "../../schemas/config/checked.ts";
import { dig } from "../../schemas/json.ts";
import { chainEdits } from "../accounts/retarget.ts";
import type { Edits } from "../config/edit/plan.ts";
import type { Loaded } from "../config/load.ts";
import { membersOf } from "../pool/members.ts";
import { BUNDLED, CHAIN, mainChain } from "./wiring.ts";

export const isNative = ({ login }: Account) => login.kind === "native";

export const poolsNative = ({ config }: Loaded) => membersOf(config).some(isNative);

function survey(loaded: Loaded) {
  const refs = mainChain(loaded);
  const at = refs.findIndex(({ provider }) => provider && provider === loaded.config.pool?.id);
  return { refs, pooled: refs[at], last: at < 0 ? [] : refs.slice(at).filter(({ backend }) => backend === BUNDLED) };
}

export const hasLastResort = (loaded: Loaded) => survey(loaded).last.length > 0;

/** Leaves alone a chain that does not name the pool. */
export const setLastResort =
  (isWanted: boolean): Edits =>
  (loaded) => {
    const { refs, pooled, last } = survey(loaded);
    if (!pooled || isWanted === last.length > 0) return [];
    const kept = refs.filter((ref) => !last.includes(ref)).map(({ raw }) => raw);
    const chain = isWanted ? [...kept, `${BUNDLED}/${pooled.model}`] : kept;
    return chainEdits(CHAIN, dig(loaded.hostConfig, ...CHAIN), chain);
  };

/** Where these edits take the native login out of the pool, the pool's work must not fall back on it either. */
export const sparingNative =
  (edits: Edits): Edits =>
  (before) => [edits, (after) => (poolsNative(before) && !poolsNative(after) ? setLastResort(false) : [])];
