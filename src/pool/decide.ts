import { type Choice, choose, type Request, type Serve } from "./choose.ts";
import { BUSY_MS, busyAccounts } from "./demand.ts";
import { describeStanding } from "./describe.ts";
import { FIVE_HOUR, isAhead, WEEKLY } from "./evidence.ts";
import { modelKey } from "./model.ts";
import type { Policy } from "./policy.ts";
import { canServe, type Member, type Standing } from "./standing.ts";
import type { Store } from "./store/index.ts";

export interface Turn extends Request {
  /** Absent for a turn that belongs to no conversation yet. */
  conversation?: string;
}

/** The choice for a turn, from what the store holds now. Changes nothing. */
export function decide(store: Store, members: readonly Member[], policy: Policy, turn: Turn, now: number): Choice {
  const { conversation } = turn;
  const seatFor = (model: string) => (conversation ? store.seats.get(conversation, modelKey(model)) : undefined);
  const running = () => store.seats.since(now - BUSY_MS).filter(({ lastAt }) => !isAhead(lastAt, now));
  const demand = () => ({ busy: busyAccounts(running()), rhythm: store.turns.rhythm(now) });
  return choose({ members, evidence: store.facts.evidence(), policy, request: turn, seatFor, demand, now });
}

const usedOf = (standing: Standing | undefined, window: string) =>
  standing?.readings.find((reading) => reading.window === window && !reading.scope)?.used ?? null;

function reasonFor(choice: Serve, left: Standing | undefined, now: number): string {
  const cause = left && left.status.kind !== "ready" ? `${left.member.id} ${describeStanding(left, now)}` : undefined;
  const pull = `${choice.account} was chosen because ${choice.because}`;
  if (!cause) return pull;
  return choice.basis === "plan" ? cause : `${cause}; ${pull}`;
}

/** Notes that a turn is running where `choice` says, and adds a move to the history if the conversation was elsewhere. */
export function takeSeat(store: Store, turn: Turn, choice: Serve, now: number): void {
  const { conversation, origin } = turn;
  // A terminal that waits on a spent account keeps asking, and that is not work.
  if (choice.standings.some(canServe)) store.turns.add(now);
  if (!conversation) return;
  const model = modelKey(choice.model);
  const before = store.seats.get(conversation, model);
  const stays = before?.account === choice.account;
  store.seats.set({
    conversation,
    model,
    origin,
    account: choice.account,
    since: stays ? before.since : now,
    lastAt: now,
  });
  if (!before || stays) return;

  const [from, to] = [before.account, choice.account].map((id) =>
    choice.standings.find(({ member }) => member.id === id),
  );
  store.moves.add({
    at: now,
    conversation,
    origin,
    model: choice.model,
    fromAccount: before.account,
    toAccount: choice.account,
    reason: reasonFor(choice, from, now),
    fromFiveHour: usedOf(from, FIVE_HOUR),
    fromWeekly: usedOf(from, WEEKLY),
    toFiveHour: usedOf(to, FIVE_HOUR),
    toWeekly: usedOf(to, WEEKLY),
  });
}

/** Notes that a turn has ended. The prompt cache lasts from a turn's last request, however long the turn was. */
export function keepWarm(store: Store, { conversation }: Turn, choice: Serve, now: number): void {
  const seat = conversation && store.seats.get(conversation, modelKey(choice.model));
  if (seat) store.seats.set({ ...seat, lastAt: now });
}
