// What the host's own settings need for turns to go through the pool, and how that is taken out again.
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { asList, dig, entriesOf, isObject } from "../../schemas/json.ts";
import { append } from "../accounts/entries.ts";
import { backendIds, declareIds, ENABLED_PATH, undeclareId } from "../accounts/providers.ts";
import { chainEdits, retarget } from "../accounts/retarget.ts";
import { RESERVED_IDS } from "../config/check.ts";
import type { Edits } from "../config/edit/plan.ts";
import { type Path, remove, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";
import { agentScopes, listSelectors, type ModelRef } from "../config/model-refs.ts";
import { membersOf } from "../pool/members.ts";
import { claudeCodeId, isClaudeModel } from "../pool/model.ts";

/** The host's own Claude backend, which runs on the native login and needs no plugin. */
export const BUNDLED = "claude-cli";
/** The host's default for it. */
const DEFAULT_MODEL = "claude-opus-5";

const DEFAULTS = ["agents", "defaults"];
export const CHAIN = [...DEFAULTS, "model"];
export const MODELS = [...DEFAULTS, "models"];
export const POLICY = [...DEFAULTS, "modelPolicy"];
const PLUGIN_ALLOWLIST = ["plugins", "allow"];

export const mainChain = ({ hostConfig }: Loaded): ModelRef[] =>
  listSelectors(hostConfig).find(({ path }) => path.join() === CHAIN.join())?.refs ?? [];

export const chainUsesPool = (loaded: Loaded) =>
  mainChain(loaded).some(({ provider }) => provider && provider === loaded.config.pool?.id);

/** The Claude model that the chain already prefers. */
export const preferredModel = (loaded: Loaded) =>
  claudeCodeId(mainChain(loaded).find(({ model }) => isClaudeModel(model))?.model ?? DEFAULT_MODEL);

const allowlistsOf = (hostConfig: unknown) =>
  agentScopes(hostConfig).map(({ path }) => [...path, "modelPolicy", "allow"]);

/** An empty allowlist allows everything, so none is ever begun or emptied. */
const allow =
  (path: Path, entry: string): Edits =>
  ({ hostConfig }) =>
    asList(dig(hostConfig, ...path)).length > 0 ? append(path, entry) : [];

const disallow =
  (path: Path, entry: string): Edits =>
  ({ hostConfig }) => {
    const rest = asList(dig(hostConfig, ...path)).filter((other) => other !== entry);
    return rest.length > 0 ? set(path, rest) : [];
  };

export const enablePlugin: Edits = [set(ENABLED_PATH, true), allow(PLUGIN_ALLOWLIST, PLUGIN_ID), declareIds];

/** Lets `/model`, `--model` and `/btw` reach the pool. */
export const admitPool: Edits = ({ hostConfig, config: { pool } }) => {
  if (!pool) return [];
  // Without a policy or this marker, the host takes the keys of `models` as an allowlist, and ours would be the only one.
  const wouldRestrict =
    entriesOf(dig(hostConfig, ...MODELS)).length === 0 &&
    !isObject(dig(hostConfig, ...POLICY)) &&
    dig(hostConfig, "meta", "migrations", "modelPolicyAllowlist") !== true;
  const inheriting = allowlistsOf(hostConfig).filter(
    (path, index) => index === 0 || dig(hostConfig, ...path.slice(0, -2), "model") === undefined,
  );
  return [
    wouldRestrict ? set(POLICY, {}) : [],
    set([...MODELS, `${pool.id}/*`, "agentRuntime", "id"], pool.id),
    inheriting.map((path) => allow(path, `${pool.id}/*`)),
  ];
};

/** The pool goes first and stands in for the logins that it covers. Other providers keep their order behind it. */
export const pointChain =
  (model: string): Edits =>
  (loaded) => {
    const { pool } = loaded.config;
    if (!pool) return [];
    const covered = [BUNDLED, ...membersOf(loaded.config).map(({ id }) => id)];
    const refs = mainChain(loaded).map((ref) =>
      covered.includes(ref.backend ?? "") ? `${pool.id}/${ref.model}` : ref.raw,
    );
    return chainEdits(CHAIN, dig(loaded.hostConfig, ...CHAIN), [`${pool.id}/${model}`, ...refs]);
  };

/** Leaves nothing in the host's settings that needs the plugin. What named our backends names the host's own. */
export const unwire: Edits = (loaded) => {
  // A faulty account is no backend, yet refs may name it.
  const faulty = loaded.problems.flatMap(({ account }) => account ?? []);
  const ids = [...backendIds(loaded), ...faulty.filter((id) => !RESERVED_IDS.includes(id))];
  const wildcard = `${loaded.config.pool?.id}/*`;
  return [
    remove([...MODELS, wildcard]),
    allowlistsOf(loaded.hostConfig).map((path) => disallow(path, wildcard)),
    retarget(ids, BUNDLED),
    ids.map(undeclareId),
  ];
};

export const dropPlugin: Edits = [remove(ENABLED_PATH.slice(0, -1)), disallow(PLUGIN_ALLOWLIST, PLUGIN_ID)];
