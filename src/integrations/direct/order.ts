import type { Account, Config } from "../../../schemas/config/checked.ts";
import { asList, dig } from "../../../schemas/json.ts";
import { ANY_MODEL } from "../../claude/overview.ts";
import type { Settings } from "../../config/load.ts";
import { usualModel } from "../../config/usual-model.ts";
import { decide } from "../../pool/decide.ts";
import { membersOf } from "../../pool/members.ts";
import { policyOf } from "../../pool/policy.ts";
import type { Store } from "../../pool/store/index.ts";
import { claudeCliMode, needsConsent, servesClaudeCli } from "./claude-cli.ts";
import { type AuthSdk, type AuthStore, PROVIDER } from "./host-auth.ts";

const OURS = `${PROVIDER}:multi-clawd-`;
/** A profile with no credential. It stands alone in an order that would be empty, which the host takes for everyone. */
export const NOBODY = `${PROVIDER}:multi-clawd.nobody`;

export const isOurs = (profile: string) => profile.startsWith(OURS);
const isDirect = ({ direct, directProfile }: Account) => Boolean(direct || directProfile);
export const profileOf = ({ id, directProfile }: Account) => directProfile ?? OURS + id;

/** The host moves a conversation along the order, so only the pool's members may be in it. */
export const directMembers = (config: Config) => membersOf(config).filter(isDirect);

/**
 * The accounts as the real choice would take them, one after another, and then those that are out for now, which the
 * host finds out for itself at no cost. One that is disabled, or would be paid for against the policy, is left out.
 */
export function rankAccounts(store: Store, settings: Settings, now: number): Account[] {
  const policy = policyOf(settings.config.pool);
  const turn = { model: usualModel(settings) ?? ANY_MODEL, origin: "gateway" as const };
  const ranked: Account[] = [];
  for (let rest = directMembers(settings.config); ; ) {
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

/** The order that the host has, whether or not anyone has set one. */
function orderNow(sdk: AuthSdk, auth: AuthStore, { hostConfig: cfg }: Settings): string[] {
  const set = auth.order?.[PROVIDER] ?? dig(cfg, "auth", "order", PROVIDER);
  return set ? asList(set).map(String) : sdk.resolveAuthProfileOrder({ cfg, store: auth, provider: PROVIDER });
}

/** Our ranking, then the user's other profiles as they stood. One that their order left out stays out. */
function orderFor(sdk: AuthSdk, auth: AuthStore, ranked: readonly Account[], settings: Settings): string[] {
  const mapped = settings.config.accounts.filter(isDirect).map(profileOf);
  const shared = mapped.find((profile) => servesClaudeCli(auth, profile));
  if (shared && claudeCliMode(settings.config) === "own") {
    throw needsConsent(`claude-cli can bill ${shared}, and would follow its place in the order`);
  }
  const isManaged = (profile: string) => isOurs(profile) || mapped.includes(profile);
  const others = orderNow(sdk, auth, settings).filter((profile) => profile !== NOBODY && !isManaged(profile));
  const order = [...new Set([...ranked.map(profileOf).filter((profile) => auth.profiles[profile]), ...others])];
  const isEmpty = !order.some((profile) => auth.profiles[profile]);
  return isEmpty && Object.keys(auth.profiles).some(isManaged) ? [NOBODY] : order;
}

export const orderIn = (auth: AuthStore) => (auth.order?.[PROVIDER] ?? []).filter((profile) => profile !== NOBODY);

/** Sets the order in a store, and says whether that changed it. */
export function setOrder(sdk: AuthSdk, auth: AuthStore, ranked: readonly Account[], settings: Settings): boolean {
  const order = orderFor(sdk, auth, ranked, settings);
  if (String(auth.order?.[PROVIDER] ?? []) === String(order)) return false;
  auth.order = { ...auth.order, [PROVIDER]: order };
  // The host does not save an empty order.
  if (order.length === 0) delete auth.order[PROVIDER];
  if (order.includes(NOBODY)) auth.profiles[NOBODY] = { type: "api_key", provider: PROVIDER };
  else delete auth.profiles[NOBODY];
  return true;
}
