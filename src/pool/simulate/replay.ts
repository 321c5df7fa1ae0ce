import type { Outcome } from "../../../schemas/output/simulate.ts";
import type { Workload } from "../../../schemas/workload.ts";
import { choose, type Request, type Situation } from "../choose.ts";
import type { Demand } from "../demand.ts";
import type { Policy } from "../policy.ts";
import type { Strategy } from "../strategies/strategy.ts";
import { Quota, type QuotaOptions } from "./quota.ts";
import { HOUR } from "./seconds.ts";
import { type Sitting, Traffic } from "./traffic.ts";

export interface ReplayOptions extends Partial<QuotaOptions> {
  strategy?: Strategy;
  /** Told where each turn went; nowhere, if it was refused. */
  onTurn?: (turn: Workload["turns"][number], account: string | undefined) => void;
}

const REQUEST: Request = { model: "opus", origin: "gateway" };

/** As a real turn does, this goes on to the next choice when an account refuses. */
function serverFor(situation: Situation, quotas: ReadonlyMap<string, Quota>, at: number): string | undefined {
  const choice = choose(situation);
  if (choice.kind === "exhausted") return undefined;
  const quota = quotas.get(choice.account);
  if (quota?.hasRoom) return choice.account;
  quota?.refuse(at);
  const skip = [...(situation.request.skip ?? []), { account: choice.account, detail: "it refused" }];
  return serverFor({ ...situation, request: { ...REQUEST, skip } }, quotas, at);
}

/** Plays a workload, whose turns are in order of time, through the production choice function. */
export function replay({ accounts, turns }: Workload, policy: Policy, options: ReplayOptions = {}): Outcome {
  const { readingAge = 0, warmUp = false, strategy, onTurn } = options;
  const quotas = new Map(
    accounts.map((plan, index) => [plan.id, new Quota(plan, { readingAge, warmUp }, index / accounts.length)]),
  );
  const all = [...quotas.values()];
  const members = accounts.map(({ id, fiveHour }) => ({ id, enabled: true, planSize: fiveHour }));
  const evidence = new Map([...quotas].map(([id, quota]) => [id, quota.evidence]));
  const traffic = new Traffic();
  const outcome = { refused: 0, refusedForTheWeek: 0, moves: 0, spent: 0, spentOnMoves: 0 };
  let seat: Sitting | undefined;
  const demand = (): Demand => traffic.demand(situation.now);
  const situation = { members, evidence, policy, request: REQUEST, seatFor: () => seat, demand, strategy, now: 0 };

  for (const turn of turns) {
    const { at, session, warmCost, coldCost } = turn;
    for (const quota of all) quota.reach(at);
    seat = traffic.seats.get(session);
    situation.now = at * 1000;
    const account = serverFor(situation, quotas, at);
    onTurn?.(turn, account);
    if (account === undefined) {
      outcome.refused += 1;
      if (all.every((quota) => quota.isWeeklySpent)) outcome.refusedForTheWeek += 1;
      continue;
    }
    const warmOn = seat && at - seat.servedAt < HOUR ? seat.account : undefined;
    const cost = warmOn === account ? warmCost : coldCost;
    if (warmOn !== undefined && warmOn !== account) {
      outcome.moves += 1;
      outcome.spentOnMoves += coldCost - warmCost;
    }
    outcome.spent += cost;
    quotas.get(account)?.spend(cost, at);
    traffic.add(session, account, at);
  }
  return { ...outcome, weeklyExpired: all.reduce((sum, { expired }) => sum + expired, 0) };
}
