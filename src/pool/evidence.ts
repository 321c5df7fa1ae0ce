// What is known about an account is a set of facts. Each fact has a slot, the latest observation holds the slot, and
// every verdict is a pure function of the slots. So the order in which facts arrive changes nothing.
// All times are epoch milliseconds.

export const FIVE_HOUR = "five_hour";
export const WEEKLY = "seven_day";
/** The purchased-overage budget: money, not plan quota. */
export const OVERAGE = "overage";

/** How full one window was. `used` is a fraction that may pass 1; a warning can come without one. */
export interface Reading {
  kind: "reading";
  at: number;
  window: string;
  scope?: string;
  used?: number;
  warning?: boolean;
  resetsAt?: number;
}

/** Claude Code's structured `usage_limit_reached`. */
export interface Refusal {
  kind: "refusal";
  at: number;
  window: string;
  scope?: string;
  resetsAt?: number;
}

/** A served request. `at` is no later than when it was sent, so one that was in flight cannot clear a later refusal. */
interface Success {
  kind: "success";
  at: number;
  model: string;
}

/** Whether the account goes on to paid usage when a window is full, and whether it has. */
export interface Overage {
  kind: "overage";
  at: number;
  available: boolean;
  inUse: boolean;
  scope?: string;
  resetsAt?: number;
}

/** `rejected`: the credential failed. `missing`: there is none. `forbidden`: the plan or organisation does not allow it. */
export interface LoginFailure {
  kind: "login-failure";
  at: number;
  cause: "rejected" | "missing" | "forbidden";
  detail: string;
}

/** A new credential. It lifts the bench; only a success proves that it works. */
interface SignIn {
  kind: "sign-in";
  at: number;
}

/** When a stored login lapses, if it says. */
interface LoginExpiry {
  kind: "login-expiry";
  at: number;
  expiresAt?: number;
}

/** Who is signed in (`identity`), and who should be (`pin`). `seat` is the account and organisation ids together. */
export interface Identity {
  kind: "identity" | "pin";
  at: number;
  seat: string;
  email?: string;
  organization?: string;
  /** Claude Code's subscription type and rate-limit tier, such as `max` and `default_claude_max_20x`. */
  plan?: string;
  tier?: string;
}

export type Fact = Reading | Refusal | Success | Overage | LoginFailure | SignIn | LoginExpiry | Identity;

export interface Evidence {
  readings: Reading[];
  refusals: Refusal[];
  successes: Success[];
  /** This folder's own, where `successes` is shared with a twin. */
  ownSuccesses?: Success[];
  overage?: Overage;
  loginFailure?: LoginFailure;
  signIn?: SignIn;
  loginExpiry?: LoginExpiry;
  identity?: Identity;
  pin?: Identity;
}

export function slotOf(fact: Fact): string {
  if (fact.kind === "reading" || fact.kind === "refusal") return `${fact.kind}:${fact.window}:${fact.scope ?? ""}`;
  return fact.kind === "success" ? `success:${fact.model}` : fact.kind;
}

/** Processes read the clock a moment apart. A time further ahead than this was read before the clock was set back. */
export const CLOCK_SLACK_MS = 60_000;
export const isAhead = (at: number, now: number) => at > now + CLOCK_SLACK_MS;

/** Ties go by content, the same way as in the store. */
export const supersedes = (fact: Fact, held: Fact | undefined) =>
  !held || fact.at > held.at || (fact.at === held.at && JSON.stringify(fact) > JSON.stringify(held));

export function gather(facts: Iterable<Fact>): Evidence {
  const slots = new Map<string, Fact>();
  for (const fact of facts) {
    const slot = slotOf(fact);
    if (supersedes(fact, slots.get(slot))) slots.set(slot, fact);
  }
  const evidence: Evidence = { readings: [], refusals: [], successes: [] };
  for (const [, fact] of [...slots].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (fact.kind === "reading") evidence.readings.push(fact);
    else if (fact.kind === "refusal") evidence.refusals.push(fact);
    else if (fact.kind === "success") evidence.successes.push(fact);
    else if (fact.kind === "overage") evidence.overage = fact;
    else if (fact.kind === "login-failure") evidence.loginFailure = fact;
    else if (fact.kind === "sign-in") evidence.signIn = fact;
    else if (fact.kind === "login-expiry") evidence.loginExpiry = fact;
    else evidence[fact.kind] = fact;
  }
  return evidence;
}

export const NO_EVIDENCE: Evidence = gather([]);

/** Evidence for every account. One seat in two folders is one quota, so those accounts share what is known of it. */
export function gatherAll(facts: ReadonlyMap<string, readonly Fact[]>): Map<string, Evidence> {
  const all = new Map([...facts].map(([account, own]) => [account, gather(own)]));
  const bySeat = Map.groupBy(all.values(), (evidence) => (hasDrifted(evidence) ? undefined : evidence.identity?.seat));
  for (const [seat, twins] of bySeat) {
    if (seat === undefined || twins.length < 2) continue;
    const { readings, refusals, successes, overage } = gather(
      twins.flatMap((twin) => [...twin.readings, ...twin.refusals, ...twin.successes, ...[twin.overage ?? []].flat()]),
    );
    for (const twin of twins) {
      // A twin's success says nothing about this folder's own credential.
      const loginFailure = standingLoginFailure(twin);
      twin.ownSuccesses = twin.successes;
      Object.assign(twin, { readings, refusals, overage, loginFailure }, loginFailure ? {} : { successes });
    }
  }
  return all;
}

export const hasDrifted = ({ identity, pin }: Evidence) => Boolean(identity && pin && identity.seat !== pin.seat);

/** The last login failure, unless a turn has succeeded since. */
export function standingLoginFailure({ loginFailure, successes }: Evidence): LoginFailure | undefined {
  return loginFailure && !successes.some((success) => success.at > loginFailure.at) ? loginFailure : undefined;
}

/** The same, unless the user has signed in since. */
export function deadLogin(evidence: Evidence): LoginFailure | undefined {
  const failure = standingLoginFailure(evidence);
  return failure && (evidence.signIn?.at ?? 0) <= failure.at ? failure : undefined;
}

const seatOf = (evidence = NO_EVIDENCE) => (hasDrifted(evidence) ? undefined : evidence.identity?.seat);

/** The account, then the others that hold the same seat. */
export function twinsOf(all: ReadonlyMap<string, Evidence>, account: string): string[] {
  const seat = seatOf(all.get(account));
  const twins = seat ? [...all.keys()].filter((id) => id !== account && seatOf(all.get(id)) === seat) : [];
  return [account, ...twins];
}

/** The first of these accounts for each seat. */
export function oneOfEachSeat<T extends { id: string }>(all: ReadonlyMap<string, Evidence>, accounts: readonly T[]) {
  const bySeat = Map.groupBy(accounts, ({ id }) => seatOf(all.get(id)) ?? id);
  return [...bySeat.values()].flatMap((twins) => twins.slice(0, 1));
}
