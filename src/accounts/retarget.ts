// Points everything in the host's config that names one of our backends at another.
import { asList, asText, dig, isObject } from "../../schemas/json.ts";
import type { Edits } from "../config/edit/plan.ts";
import { remove, renameKey, set } from "../config/edit/steps.ts";
import { agentScopes, listModelEntries, listSelectors, type Selector } from "../config/model-refs.ts";

/** A chain in the form that the setting already has. A lone ref becomes an object only to take fallbacks. */
export function chainEdits(path: Selector["path"], current: unknown, refs: readonly string[]): Edits {
  const [primary, ...fallbacks] = new Set(refs);
  if (!isObject(current)) return set(path, fallbacks.length > 0 ? { primary, fallbacks } : primary);
  const hasList = fallbacks.length > 0 || current.fallbacks !== undefined;
  return set(path, { ...current, primary, ...(hasList && { fallbacks }) });
}

export function retarget(from: readonly string[], to: string): Edits {
  const isMoved = (id: unknown) => from.includes(asText(id)?.trim().toLowerCase() ?? "");
  const moved = (ref: string) => ref.replace(/^[^/]+(?=\/)/, (id) => (isMoved(id) ? to : id));

  const selectors: Edits = ({ hostConfig }) => {
    const keys = new Set(listModelEntries(hostConfig).map(({ raw }) => raw));
    return listSelectors(hostConfig)
      .filter(({ refs }) => refs.some(({ provider }) => isMoved(provider)))
      .map(({ path, refs }) => {
        // An alias follows its entry, unless that is about to be merged into one which has its own.
        const texts = refs.map(({ raw, provider, model }) =>
          moved(raw) === raw && isMoved(provider) && keys.has(`${to}/${model}`) ? `${to}/${model}` : moved(raw),
        );
        const hasNoPrimary = refs[0]?.path.at(-2) === "fallbacks";
        return hasNoPrimary
          ? set([...path, "fallbacks"], [...new Set(texts)])
          : chainEdits(path, dig(hostConfig, ...path), texts);
      });
  };

  const entries: Edits = (loaded) =>
    listModelEntries(loaded.hostConfig).map(({ path, raw }) => ({ hostConfig }) => {
      const runtime = [...path, "agentRuntime", "id"];
      const rebind = isMoved(dig(hostConfig, ...runtime)) ? set(runtime, to) : [];
      if (moved(raw) === raw) return rebind;
      const target = [...path.slice(0, -1), moved(raw)];
      const kept = dig(hostConfig, ...target);
      if (!isObject(kept)) return [rebind, renameKey(path, moved(raw))];
      return [remove(path), set([...target, "alias"], kept.alias ?? dig(hostConfig, ...path, "alias"))];
    });

  const allowlists: Edits = ({ hostConfig }) =>
    agentScopes(hostConfig).map((scope) => {
      const path = [...scope.path, "modelPolicy", "allow"];
      const refs = asList(dig(hostConfig, ...path)).map(String);
      return refs.some((ref) => moved(ref) !== ref) ? set(path, [...new Set(refs.map(moved))]) : [];
    });

  return [selectors, entries, allowlists];
}
