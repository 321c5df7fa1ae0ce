import type { Settings } from "../../config/load.ts";
import type { Job } from "../../monitor/loop.ts";
import type { Store } from "../../pool/store/index.ts";
import { type AuthSdk, updateAuth } from "./host-auth.ts";
import { directMembers, isOurs, rankAccounts, setOrder } from "./order.ts";

/** How soon an order that something else has changed is put right. */
const REASSERT_MS = 10 * 60_000;

interface Ordering {
  load: () => Settings;
  loadSdk: () => Promise<AuthSdk>;
  store: Store;
  now: () => number;
}

/** Keeps the order current. It stores no token and touches no session, so pins stay as they are. */
export function directOrderJob({ load, loadSdk, store, now }: Ordering): Job {
  let applied = { ranking: "", at: 0 };
  const run = async () => {
    const settings = load();
    const isInUse = directMembers(settings.config).length > 0;
    // `direct sync` always writes this key, so without it nothing of ours can be in the host's store.
    if (!isInUse && settings.config.claudeCliFollowsDirect === undefined) return;
    const ranked = rankAccounts(store, settings, now());
    const ranking = String(ranked.map(({ id }) => id));
    if (ranking === applied.ranking && Math.abs(now() - applied.at) < REASSERT_MS) return;
    const sdk = await loadSdk();
    await updateAuth(sdk, (auth) => {
      // A removed account's token is still there, and has to leave the order.
      const hasOurs = Object.keys(auth.profiles).some(isOurs);
      return (isInUse || hasOurs) && setOrder(sdk, auth, ranked, settings);
    });
    applied = { ranking, at: now() };
  };
  return { name: "direct route", everyMs: 0, run };
}
