import { basename } from "node:path";
import { monitorSettings } from "../../schemas/config/monitor.ts";
import type { AccountView, PoolView, SessionView, Snapshot } from "../../schemas/dashboard.ts";
import type { AccountReport, Overview } from "../../schemas/output/overview.ts";
import { capacityOf, resetsOf, seatsAmong } from "../claude/capacity.ts";
import { ANY_MODEL, readOverview } from "../claude/overview.ts";
import type { Loaded } from "../config/load.ts";
import type { Paths } from "../config/paths.ts";
import { describeProblem } from "../config/prune.ts";
import { usualModel } from "../config/usual-model.ts";
import { readKeys } from "../integrations/keys/keyring.ts";
import { keyRow } from "../integrations/keys/report.ts";
import { readOutlook } from "../monitor/outlook.ts";
import { modelOf } from "../pool/model.ts";
import type { Store } from "../pool/store/index.ts";
import type { SessionRow } from "../pool/store/sessions.ts";
import { listSessions } from "../terminal/sessions.ts";

/** A gateway conversation counts as being on its account for as long as its prompt cache can last. */
const ACTIVE_MS = 3_600_000;
const GATEWAY_SESSIONS_SHOWN = 4;
const MOVES_SHOWN = 8;
const LEAST_STALE_MS = 30 * 60_000;

const titleOf = ({ title, folder }: SessionRow) => title ?? (basename(folder) || folder);

function sessionsByAccount(store: Store, rows: readonly SessionRow[], now: number) {
  const terminal = Map.groupBy(
    rows.filter(({ endedAt }) => endedAt === null),
    ({ account }) => account,
  );
  const seats = store.seats.since(now - ACTIVE_MS).filter(({ origin }) => origin === "gateway");
  const gateway = Map.groupBy(seats, ({ account }) => account);
  return (account: string): Pick<AccountView, "sessions" | "moreSessions"> => {
    const own = gateway.get(account) ?? [];
    const sessions = [
      ...(terminal.get(account) ?? []).map(
        (row): SessionView => ({ id: row.id, origin: "terminal", title: titleOf(row), detail: row.folder }),
      ),
      ...own.slice(0, GATEWAY_SESSIONS_SHOWN).map(
        ({ conversation, model, origin }): SessionView => ({
          id: `${model} ${conversation}`,
          origin,
          title: conversation,
          detail: model,
        }),
      ),
    ];
    return { sessions, moreSessions: Math.max(0, own.length - GATEWAY_SESSIONS_SHOWN) };
  };
}

function poolView(
  { pool }: Overview,
  seats: AccountReport[],
  { config }: Loaded,
): Omit<PoolView, "outlook"> | undefined {
  const resets = seats.flatMap((account) =>
    resetsOf(account).map((reset) => ({
      ...reset,
      gain: account.windows.find(({ name }) => name === reset.window)?.used,
    })),
  );
  return (
    pool && {
      name: config.pool?.label || pool.id,
      strategy: pool.strategy,
      capacity: pool.capacity,
      next: { account: pool.next, model: pool.nextModel, reason: pool.reason },
      resets: resets.sort((a, b) => a.at - b.at),
    }
  );
}

/** All that the page shows, from the same reports as `list`, `usage`, `sessions`, `history` and `keys list`. */
export async function readSnapshot(
  store: Store,
  loaded: Loaded,
  paths: Paths,
  now: number,
): Promise<Omit<Snapshot, "signIns">> {
  const { config, problems } = loaded;
  const overview = await readOverview(store, config, now, { usualModel: usualModel(loaded) });
  const outlook = readOutlook(store, config, now);
  const rows = listSessions(store, now);
  const sessionsOf = sessionsByAccount(store, rows, now);
  const seats = seatsAmong(overview.accounts.filter(({ pooled }) => pooled));
  const pool = poolView(overview, seats, loaded);
  return {
    at: now,
    accounts: overview.accounts.map((account, index) => ({
      ...account,
      ...sessionsOf(account.id),
      windows: outlook.accounts[index]?.windows ?? account.windows,
      pollProblem: outlook.accounts[index]?.pollProblem,
      usable: seats.includes(account) ? capacityOf([account], modelOf(ANY_MODEL)).usable : undefined,
    })),
    pool: pool && { ...pool, outlook: outlook.pool },
    alerts: outlook.alerts,
    problems: problems.map(describeProblem),
    moves: store.moves.latest(MOVES_SHOWN).map(({ at, conversation, fromAccount, toAccount, reason }) => {
      const row = rows.find((own) => own.conversation === conversation);
      return { at, title: row ? titleOf(row) : conversation, from: fromAccount, to: toAccount, reason };
    }),
    keys: (await readKeys(paths)).map((key) => keyRow(store, key, now)),
    staleMs: Math.max(LEAST_STALE_MS, 2 * monitorSettings(config).pollIntervalMs),
  };
}
