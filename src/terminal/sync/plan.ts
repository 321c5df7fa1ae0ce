import type { Account } from "../../../schemas/config/checked.ts";
import type { SyncChange } from "../../../schemas/output/sync.ts";
import type { Given, Ledger } from "./ledger.ts";
import type { Reach } from "./reach.ts";
import type { Item, Items, Shelf, Write } from "./shelf.ts";

/** One account's shelf as it was read. `items` is absent when it could not be. */
export interface Holding {
  account: Account;
  ledger: Ledger;
  items: Items | undefined;
}

export interface Step {
  /** The ledger's key, and what it holds there afterwards. */
  slot: string;
  given: Given | undefined;
  write?: Write;
  change?: SyncChange;
}

interface Offer {
  from: Account;
  item: Item;
  gift: NonNullable<Item["gift"]>;
}

export interface Rules {
  reach: Reach;
  /** Bring back what the user removed. */
  restore: boolean;
}

const slotOf = (shelf: Shelf, key: string) => `${shelf.id} ${key}`;

/** Only an account's own items travel. Of several with one key, the one taken before stays, or else the first. */
function offersTo(target: Holding, shelf: Shelf, holdings: readonly Holding[], reach: Reach): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const { account: from, ledger, items = [] } of holdings) {
    if (!reach(from, target.account, shelf.kind)) continue;
    for (const [key, item] of items) {
      const slot = slotOf(shelf, key);
      if (!item.gift || ledger.get(slot)?.print === item.print) continue;
      if (item.dir && !reach(from, target.account, shelf.kind, item.dir)) continue;
      if (!offers.has(key) || target.ledger.get(slot)?.from === from.folder)
        offers.set(key, { from, item, gift: item.gift });
    }
  }
  return offers;
}

/** What brings one shelf of one account into step. Pure. */
export function planShelf(target: Holding, shelf: Shelf, holdings: readonly Holding[], rules: Rules): Step[] {
  const { account, ledger, items } = target;
  if (!items) return [];
  const offers = offersTo(target, shelf, holdings, rules.reach);
  const prefix = slotOf(shelf, "");
  const listed = [...ledger.keys()].flatMap((slot) => (slot.startsWith(prefix) ? slot.slice(prefix.length) : []));

  return [...new Set([...offers.keys(), ...listed])].flatMap((key): Step | [] => {
    const slot = slotOf(shelf, key);
    const [held, offer, before] = [items.get(key), offers.get(key), ledger.get(slot)];
    const origin = holdings.find((other) => other.account.folder === before?.from);
    const name = (offer?.item ?? held)?.name ?? key;
    const change = (action: SyncChange["action"], from = offer?.from) =>
      shelf.quiet ? undefined : { account: account.id, kind: shelf.kind, name, action, from: from?.id };

    if (held && held.print !== before?.print) {
      const differs = offer && offer.item.essence !== held.essence;
      return { slot, given: undefined, change: differs ? change("own") : undefined };
    }
    // An origin that cannot be read has withdrawn nothing.
    if (origin && !origin.items) return [];
    if (!offer) {
      const write = held && { key, was: held.print, value: undefined };
      return { slot, given: undefined, write, change: held && change("withdrawn", origin?.account) };
    }
    if (!held && before && !rules.restore) return { slot, given: before, change: change("declined") };
    const given = { from: offer.from.folder, print: offer.gift.print };
    if (held?.print === given.print) return { slot, given };
    const write = { key, was: held?.print, value: offer.gift.value };
    return { slot, given, write, change: change(held ? "updated" : "added") };
  });
}
