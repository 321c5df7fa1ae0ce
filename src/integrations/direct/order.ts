import type { Account, Config } from "../../../schemas/config/checked.ts";
import { asList, dig } from "../../../schemas/json.ts";
import { ANY_MODEL } from "../../claude/overview.ts";
import type { Loaded } from "../../config/load.ts";
import { usualModel } from "../../config/usual-model.ts";
import { decide } from "../../pool/decide.ts";
import { membersOf } from "../../pool/members.ts";
import { policyOf } from "../../pool/policy.ts";
import type { Store } from "../../pool/store/index.ts";
import { type AuthStore, PROVIDER } from "./host-auth.ts";

const OURS = `${PROVIDER}:multi-clawd-`;

export const isOurs = (profile: string) => profile.startsWith(OURS);
export const isDirect = ({ direct, directProfile }: Account) => Boolean(direct || directProfile);
export const profileOf = ({ id, directProfile }: Account) => directProfile ?? OURS + id;

/** The host moves a conversation along the order, so only the pool's members may be in it. */
export const directMembers = (config: Config) => membersOf(config).filter(isDirect);

/**
 * The accounts as the real choice would take them, one after another, and then those that are out for now, which the
 * host finds out for itself at no cost. One that is disabled, or would be paid for against the policy, is left out.
 */
export function rankAccounts(store: Store, loaded: Loaded, now: number): Account[] {
  const policy = policyOf(loaded.config.pool);
  const turn = { model: usualModel(loaded) ?? ANY_MODEL, origin: "gateway" as const };
  const ranked: Account[] = [];
  for (let rest = directMembers(loaded.config); ; ) {
    const choice = decide(store, rest, policy, turn, now);
    const next = choice.kind === "serve" && choice.basis !== "retest" && rest.find(({ id }) => id === choice.account);
    if (next) {
      ranked.push(next);
      rest = rest.filter((account) => account !== next);
      continue;
    }
    const back = choice.standings.flatMap(({ member, status }) => {
      if (status.kind === "disabled" || status.kind === "paid") return [];
      return [{ member, at: status.kind === "limited" ? status.until : Number.MAX_SAFE_INTEGER }];
    });
    back.sort((a, b) => a.at - b.at);
    return [...ranked, ...back.flatMap(({ member }) => rest.filter(({ id }) => id === member.id))];
  }
}

/** Our ranking, then the user's other profiles as they stood. One that their order left out stays out. */
export function orderFor(ranked: readonly Account[], auth: AuthStore, { config, hostConfig }: Loaded): string[] {
  const configured = dig(hostConfig, "auth", "order", PROVIDER);
  const before = auth.order?.[PROVIDER] ?? (configured ? asList(configured).map(String) : Object.keys(auth.profiles));
  const mapped = new Set(config.accounts.filter(isDirect).map(profileOf));
  const exists = (profile: string) => auth.profiles[profile]?.provider === PROVIDER;
  const others = before.filter((profile) => !isOurs(profile) && !mapped.has(profile));
  const order = [...new Set([...ranked.map(profileOf), ...others])].filter(exists);
  // The host takes an empty order to mean every profile, so the last order stands.
  return order.length > 0 ? order : (auth.order?.[PROVIDER] ?? []).filter(exists);
}

/** Sets the order in a store, and says whether that changed it. */
export function setOrder(auth: AuthStore, order: string[]): boolean {
  if (String(auth.order?.[PROVIDER] ?? []) === String(order)) return false;
  auth.order = { ...auth.order, [PROVIDER]: order };
  return true;
}
