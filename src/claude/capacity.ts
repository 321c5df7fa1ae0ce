import type { AccountReport, CapacityReport } from "../../schemas/output/overview.ts";
import { FIVE_HOUR, OVERAGE, WEEKLY } from "../pool/evidence.ts";
import { binds, type Model } from "../pool/model.ts";

const serves = ({ status }: AccountReport) => status.kind === "ready" || status.kind === "near";

/** What is left of the fullest window, or of the one named. Undefined when no reading says. */
function leftOf(account: AccountReport, only?: string): number | undefined {
  const used = account.windows.flatMap(({ window, used }) => ((only ?? window) === window ? (used ?? []) : []));
  return used.length > 0 ? Math.max(0, 1 - Math.max(...used)) : undefined;
}

/** The resets that give the pool quota. An account that is out gives none before it returns. */
export function resetsOf(account: AccountReport) {
  const { until } = account.status;
  if (!serves(account) && until === undefined) return [];
  return account.windows.flatMap(({ name, resetsAt, used }) =>
    resetsAt !== undefined && resetsAt >= (until ?? 0) && used !== 0
      ? [{ account: account.id, window: name, at: resetsAt }]
      : [],
  );
}

/** The same seat in two folders is one quota, so it counts once, by the folder that stands best. */
export function seatsAmong(members: readonly AccountReport[]): AccountReport[] {
  const rank = (account: AccountReport) => (serves(account) ? 2 : Number(account.status.until !== undefined));
  const seats: AccountReport[] = [];
  for (const account of members.toSorted((a, b) => rank(b) - rank(a))) {
    if (!seats.some(({ sameSeatAs }) => sameSeatAs.includes(account.id))) seats.push(account);
  }
  return seats;
}

export function capacityOf(members: readonly AccountReport[], model: Model): CapacityReport {
  const seats = seatsAmong(members).map((account) => ({
    ...account,
    windows: account.windows.filter(({ scope, window }) => binds(scope, model) && window !== OVERAGE),
  }));
  const serving = seats.filter(serves);
  const sum = (only?: string) =>
    Number(serving.reduce((total, account) => total + (leftOf(account, only) ?? 0), 0).toFixed(4));
  const resets = seats.flatMap(resetsOf).sort((a, b) => a.at - b.at);
  return {
    seats: seats.length,
    serving: serving.length,
    unread: serving.filter((account) => leftOf(account) === undefined).length,
    usable: sum(),
    fiveHourLeft: sum(FIVE_HOUR),
    weeklyLeft: sum(WEEKLY),
    firstReset: resets[0],
    lastReset: resets.at(-1),
  };
}
