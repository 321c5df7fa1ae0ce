import type { Demand } from "./demand.ts";
import { type Evidence, NO_EVIDENCE } from "./evidence.ts";
import { type Model, modelKey, modelOf } from "./model.ts";
import type { Policy } from "./policy.ts";
import { keepReserves } from "./reserve.ts";
import { canServe, type Member, type Standing, standingOf } from "./standing.ts";
import { STRATEGIES } from "./strategies/index.ts";
import { isFilled, type Seat, type Strategy } from "./strategies/strategy.ts";

export interface Request {
  model: string;
  origin: "gateway" | "terminal";
  /** The user named the one member outright, so only a drifted identity, its reserve or a failure in this turn stops it. */
  named?: boolean;
  /** Whether the ladder applies. */
  mayDegrade?: boolean;
  /** Accounts that already failed in this turn, with why. `model` narrows that to one model. */
  skip?: readonly { account: string; model?: string; detail: string }[];
}

export interface Situation {
  members: readonly Member[];
  evidence: ReadonlyMap<string, Evidence>;
  policy: Policy;
  request: Request;
  /** Where this conversation sits for a model. */
  seatFor: (model: string) => Seat | undefined;
  /** Asked for only when a conversation has to be placed. Absent: nothing is running and every hour is alike. */
  demand?: () => Demand;
  /** Stands in for the policy's strategy, so that a benchmark can try other rules on the same eligibility. */
  strategy?: Strategy;
  now: number;
}

export interface Serve {
  kind: "serve";
  account: string;
  /** Differs from the request's when the ladder was used. */
  model: string;
  basis: "plan" | "paid" | "retest" | "named";
  /** Completes the sentence "The next turn goes to X because …". */
  because: string;
  /** Every member's standing for the model that was asked for. */
  standings: Standing[];
}

export interface Exhausted {
  kind: "exhausted";
  /** The first account to come back, and when. Absent when none will without the user. */
  returns: { account: string; at: number } | undefined;
  standings: Standing[];
}

export type Choice = Serve | Exhausted;

type Server = Pick<Serve, "account" | "basis" | "because">;

const skipFor = ({ skip }: Request, account: string, model: string) =>
  skip?.find((entry) => entry.account === account && (entry.model ?? model) === model);

/** With automatic moves off, the one account that may serve: the conversation's own, or else the first enabled one. */
function heldTo({ members, policy, request, seatFor }: Situation): Member | undefined {
  if (policy.strategy !== "manual" || request.named) return undefined;
  const enabled = members.filter((member) => member.enabled);
  const seat = seatFor(request.model);
  return enabled.find(({ id }) => id === seat?.account) ?? enabled[0];
}

function standingsFor(situation: Situation, model: Model): Standing[] {
  const { members, evidence, policy, request, now } = situation;
  const held = heldTo(situation);
  const standings = members.map((member) => {
    const enabled = request.named ? { ...member, enabled: true } : member;
    const standing = standingOf(enabled, evidence.get(member.id) ?? NO_EVIDENCE, model, policy, now);
    const skip = skipFor(request, member.id, model.id);
    if (held && held !== member && member.enabled) {
      standing.status = { kind: "skipped", detail: "the manual strategy makes no automatic moves" };
    } else if (skip && (canServe(standing) || standing.status.kind === "paid")) {
      standing.status = { kind: "skipped", detail: skip.detail };
    }
    return standing;
  });
  return request.origin === "gateway" ? keepReserves(standings, evidence, policy) : standings;
}

function serverAmong(standings: Standing[], model: string, situation: Situation): Server | undefined {
  const { policy, evidence, seatFor, demand, strategy = STRATEGIES[policy.strategy], now } = situation;
  const seat = seatFor(model);
  const isSeat = (standing: Standing) => standing.member.id === seat?.account;
  const eligible = standings.filter(canServe);
  if (isFilled(eligible)) {
    const pick = strategy({ eligible, current: eligible.find(isSeat), seat, policy, evidence, demand, now });
    return { account: pick.standing.member.id, basis: "plan", because: pick.because };
  }
  if (policy.paidOverage === "never") return undefined;
  const paying = standings.filter(({ status }) => status.kind === "paid");
  const payer = paying.find(isSeat) ?? paying[0];
  return (
    payer && { account: payer.member.id, basis: "paid", because: "no account has plan quota, so it uses paid overage" }
  );
}

/** Limits are sometimes lifted early, and only a request can show it. */
function mostOverdue(standings: Standing[], { request, now }: Situation): Server | undefined {
  let found: Standing | undefined;
  let due = now;
  for (const standing of standings) {
    const { status, member } = standing;
    if (status.kind !== "limited" || status.retestAt === undefined || status.retestAt >= due) continue;
    if (!skipFor(request, member.id, request.model)) [found, due] = [standing, status.retestAt];
  }
  const because = "every account is out, and its refusal is the longest untested";
  return found && { account: found.member.id, basis: "retest", because };
}

function firstReturn(standings: Standing[]): Exhausted["returns"] {
  let first: Exhausted["returns"];
  for (const { member, status } of standings) {
    const at = status.kind === "limited" || status.kind === "paid" ? status.until : undefined;
    if (at !== undefined && (!first || at < first.at)) first = { account: member.id, at };
  }
  return first;
}

function rungsBelow({ request, policy }: Situation): readonly string[] {
  if (!request.mayDegrade) return [];
  return policy.ladder.slice(policy.ladder.findIndex((rung) => modelKey(rung) === modelKey(request.model)) + 1);
}

function namedServer([standing]: Standing[], { request }: Situation): Server | undefined {
  if (!standing || standing.status.kind === "drifted" || skipFor(request, standing.member.id, request.model)) return;
  if (standing.status.kind === "limited" && standing.status.reserve) return;
  return { account: standing.member.id, basis: "named", because: "it was named outright" };
}

function serve({ account, basis, because }: Server, model: string, standings: Standing[]): Serve {
  return { kind: "serve", account, basis, because, model, standings };
}

/** The one decision of the product. Pure: the gateway, the terminal, `explain` and the simulator all call it. */
export function choose(situation: Situation): Choice {
  const { model, named } = situation.request;
  const standings = standingsFor(situation, modelOf(model));
  const server = named
    ? namedServer(standings, situation)
    : (serverAmong(standings, model, situation) ?? mostOverdue(standings, situation));
  if (server) return serve(server, model, standings);

  const considered = [...standings];
  for (const rung of named ? [] : rungsBelow(situation)) {
    const lower = standingsFor(situation, modelOf(rung));
    const stepped = serverAmong(lower, rung, situation);
    if (stepped) return serve(stepped, rung, standings);
    considered.push(...lower);
  }
  return { kind: "exhausted", returns: firstReturn(considered), standings };
}
