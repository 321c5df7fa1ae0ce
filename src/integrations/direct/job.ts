import { Fault } from "../../../schemas/fault.ts";
import type { Loaded } from "../../config/load.ts";
import type { Job } from "../../monitor/loop.ts";
import type { Store } from "../../pool/store/index.ts";
import { claudeCliMode } from "./claude-cli.ts";
import { type AuthSdk, updateAuth } from "./host-auth.ts";
import { directMembers, orderFor, rankAccounts, setOrder } from "./order.ts";

/** How soon an order that something else has changed is put right. */
const REASSERT_MS = 10 * 60_000;

interface Ordering {
  load: () => Loaded;
  loadSdk: () => Promise<AuthSdk>;
  store: Store;
  now: () => number;
}

/** Keeps the order current. It stores no token and touches no session, so pins stay as they are. */
export function directOrderJob({ load, loadSdk, store, now }: Ordering): Job {
  let applied = { ranking: "", at: 0 };
  const run = async () => {
    const loaded = load();
    if (directMembers(loaded.config).length === 0) return;
    if (!claudeCliMode(loaded)) {
      throw new Fault("the order is left as it is, since claude-cli would follow it; run `multi-clawd direct sync`");
    }
    const ranked = rankAccounts(store, loaded, now());
    const ranking = String(ranked.map(({ id }) => id));
    if (ranking === applied.ranking && Math.abs(now() - applied.at) < REASSERT_MS) return;
    await updateAuth(await loadSdk(), (auth) => setOrder(auth, orderFor(ranked, auth, loaded)));
    applied = { ranking, at: now() };
  };
  return { name: "direct route", everyMs: 0, run };
}
