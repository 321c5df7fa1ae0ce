// The changes to openclaw.json that `chain --fix` makes.
import { dig, isObject } from "../../../schemas/json.ts";
import { allowlistsOf, allows } from "../../config/allowlists.ts";
import { type Edit, pathText, set } from "../../config/edit/steps.ts";
import type { Loaded } from "../../config/load.ts";
import type { Selector } from "../../config/model-refs.ts";
import type { Link } from "./links.ts";

export const isMain = ({ path }: Selector) => pathText(path) === "agents.defaults.model";

export function editsFor(selector: Selector, chain: Link[], repaired: Link[], { hostConfig }: Loaded): Edit[] {
  const { path } = selector;
  // An upgrade of the host can break any plugin, so the main chain keeps the host's own backend at its end.
  const keepsOne = !isMain(selector) || repaired.some(({ route }) => route === "outside");
  const lastResort = keepsOne ? [] : chain.filter(({ route }) => route === "outside").slice(0, 1);
  const [primary, ...fallbacks] = [...repaired, ...lastResort];
  const texts = fallbacks.map(({ raw }) => raw);
  if (!isObject(dig(hostConfig, ...path))) {
    return [set(path, texts.length > 0 ? { primary: primary?.raw, fallbacks: texts } : primary?.raw)];
  }
  return [
    ...(primary?.location ? [set([...path, "primary"], primary.raw)] : []),
    ...(texts.length > 0 ? [set([...path, "fallbacks"], texts)] : []),
  ];
}

/** Lets through the refs that a repair brings in, and no others. */
export function allowing(wanted: readonly { agent?: string; ref: string }[], { hostConfig }: Loaded): Edit[] {
  return allowlistsOf(hostConfig).flatMap((list) => {
    const seen = wanted.filter(({ agent }) => !list.agent || !agent || agent === list.agent).map(({ ref }) => ref);
    const refused = [...new Set(seen)].filter((ref) => !allows(list, ref));
    const held = dig(hostConfig, ...list.path);
    if (!Array.isArray(held)) return refused.map((ref) => set([...list.path, ref], {}));
    return refused.length > 0 ? [set(list.path, [...held, ...refused])] : [];
  });
}
