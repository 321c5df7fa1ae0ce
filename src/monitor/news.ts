// Each route tells of an alert once, and once more when it has stopped being true.
import type { Alert } from "../../schemas/output/usage.ts";
import type { Delivery } from "../pool/store/deliveries.ts";
import type { Store } from "../pool/store/index.ts";
import { currentAlerts } from "./alerts.ts";
import type { Job } from "./loop.ts";
import type { Monitor } from "./monitor.ts";

export interface News {
  raised: Alert[];
  withdrawn: Delivery[];
}

/** What a route has yet to tell, if anything. An alert that came and went in between is never told. */
export function newsFor(
  { config, store, now }: Pick<Monitor, "config" | "store" | "now">,
  route: string,
): News | undefined {
  const told = store.deliveries.of(route);
  if (!told) return undefined;
  const alerts = currentAlerts(config, store.facts.evidence(), now());
  const [toldKeys, trueKeys] = [new Set(told.map(({ key }) => key)), new Set(alerts.map(({ key }) => key))];
  const raised = alerts.filter(({ key }) => !toldKeys.has(key));
  const withdrawn = told.filter(({ key }) => !trueKeys.has(key));
  return raised.length + withdrawn.length > 0 ? { raised, withdrawn } : undefined;
}

export function markTold(store: Store, route: string, { raised, withdrawn }: News): void {
  // What follows the first clause is a time or a fix, which would only mislead in the withdrawal.
  for (const { key, text } of raised) store.deliveries.add(route, { key, text: text.replace(/; .*/s, ".") });
  for (const { key } of withdrawn) store.deliveries.remove(route, key);
}

export const linesOf = ({ raised, withdrawn }: News) => [
  ...raised.map(({ text }) => text),
  ...withdrawn.map(({ text }) => `No longer true: ${text}`),
];

export interface AlertRoute {
  name: string;
  exclusive?: boolean;
  isOn: (monitor: Monitor) => boolean;
  /** Throws when the news did not arrive. */
  send: (news: News, monitor: Monitor) => Promise<void> | void;
}

const FIRST_RETRY_MS = 30_000;
const LAST_RETRY_MS = 30 * 60_000;

/** Sends a route its news. What fails to arrive stays news, and is tried again ever more slowly. */
export function deliveryJob({ name, exclusive, isOn, send }: AlertRoute, current: () => Monitor): Job {
  let failure: { at: number; waitMs: number; error: unknown } | undefined;
  const run = async () => {
    const monitor = current();
    const news = isOn(monitor) && newsFor(monitor, name);
    if (!news) return;
    if (failure && Math.abs(monitor.now() - failure.at) < failure.waitMs) throw failure.error;
    try {
      await send(news, monitor);
    } catch (error) {
      const waitMs = failure ? Math.min(failure.waitMs * 2, LAST_RETRY_MS) : FIRST_RETRY_MS;
      failure = { at: monitor.now(), waitMs, error };
      throw error;
    }
    failure = undefined;
    markTold(monitor.store, name, news);
  };
  return { name, everyMs: 0, exclusive, run };
}
