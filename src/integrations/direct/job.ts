import type { Settings } from "../../config/load.ts";
import type { Job } from "../../monitor/loop.ts";
import type { Store } from "../../pool/store/index.ts";
import { type GatewaySdk, hasReloaded, RELOAD_MS } from "./gateway.ts";
import { type AuthSdk, updateAuth } from "./host-auth.ts";
import { directMembers, isOurs, rankAccounts, setOrder } from "./order.ts";

/** How soon an order that something else has changed is put right. */
const REASSERT_MS = 10 * 60_000;

interface Ordering {
  load: () => Settings;
  loadSdk: () => Promise<AuthSdk>;
  loadGatewaySdk: () => Promise<GatewaySdk>;
  store: Store;
  now: () => number;
}

/** Keeps the order current. It stores no token and touches no session, so pins stay as they are. */
export function directOrderJob({ load, loadSdk, loadGatewaySdk, store, now }: Ordering): Job {
  let behindSince: number | undefined;
  const isReloading = async () => {
    const isCurrent = await hasReloaded(await loadGatewaySdk()).catch(() => false);
    behindSince = isCurrent ? undefined : (behindSince ?? now());
    return behindSince !== undefined && Math.abs(now() - behindSince) < RELOAD_MS;
  };
  let applied = { ranking: "", at: 0 };
  const run = async (signal: AbortSignal) => {
    const settings = load();
    const isInUse = directMembers(settings.config).length > 0;
    // `direct sync` always writes this key, so without it nothing of ours can be in the host's store.
    if (!isInUse && settings.config.claudeCliFollowsDirect === undefined) return;
    const ranked = rankAccounts(store, settings, now());
    const ranking = String(ranked.map(({ id }) => id));
    if (ranking === applied.ranking && Math.abs(now() - applied.at) < REASSERT_MS) return;
    const sdk = await loadSdk();
    if ((await isReloading()) || signal.aborted) return;
    await updateAuth(sdk, (auth) => {
      // A removed account's token is still there, and has to leave the order.
      const hasOurs = Object.keys(auth.profiles).some(isOurs);
      return (isInUse || hasOurs) && setOrder(sdk, auth, ranked, settings);
    });
    applied = { ranking, at: now() };
  };
  return { name: "direct route", everyMs: 0, run };
}
