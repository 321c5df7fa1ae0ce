// When a session leaves its account.
import { Fault, messageOf } from "../../../schemas/fault.ts";
import type { Admitted } from "../../claude/admit.ts";
import { findAccount } from "../../claude/find-account.ts";
import { type Failure, movesOn } from "../../claude/observe.ts";
import { describeStanding } from "../../pool/describe.ts";
import type { Fact } from "../../pool/evidence.ts";
import type { Status } from "../../pool/standing.ts";
import { allOut } from "../countdown.ts";
import type { Need } from "../picker.ts";
import type { Leg, Move, Session } from "./leg.ts";
import { isBoxEmpty } from "./mod.ts";

const QUEUE_MS = 5000;

const isOut = (kind: Status["kind"]) => kind !== "ready" && kind !== "near";

export const needOf = ({ conversation }: Session, current: Need["current"]): Need => ({
  model: conversation.model,
  conversation: conversation.id,
  current,
});

function best({ session, account }: Leg) {
  const { picker, conversation } = session;
  // Seats are kept by model, and the model may be new since the last turn began.
  if (conversation.id) picker.sit(conversation.id, account, conversation.model);
  return picker.best(needOf(session, account));
}

const isSamePlace = (leg: Leg, to: Admitted) =>
  to.account === leg.account.id &&
  (leg.stepped ? to.model === leg.model || leg.model.includes(to.model) : to.model === leg.session.conversation.model);

/** In `notify` mode: says what `auto` would do, once. */
async function advise(leg: Leg, to: Move["to"]): Promise<void> {
  const { picker, world, folder } = leg.session;
  const notice = to.kind === "serve" ? `/switch ${to.account} to move on` : "every account is out";
  if (leg.notice === notice) return;
  leg.notice = notice;
  const title = `${leg.account.id} ${describeStanding(picker.standing(leg.account, leg.model), world.now())}`;
  const body =
    to.kind === "serve"
      ? `Type /switch ${to.account}, or run: multi-clawd switch ${to.account} --session ${folder.id}`
      : allOut(to, world.now()).message;
  const [{ notifyDesktop }, { runProcess }] = await Promise.all([
    import("../../monitor/notify.ts"),
    import("../../claude/run-process.ts"),
  ]);
  await notifyDesktop({ title, body }, { run: runProcess, env: world.env });
}

/** The account has refused a turn. */
export async function onFailure(leg: Leg, failure: Failure): Promise<void> {
  const { picker } = leg.session;
  if (!movesOn(failure)) return;
  // The queue now runs into the same refusal, which writes its prompts to the transcript.
  if (leg.hasQueue) await leg.shows(() => !leg.hasQueue, QUEUE_MS);
  if (leg.isOver || leg.phase.kind === "quiet") return;
  const chosen = await wantedMove(leg);
  if (chosen) return leg.move({ to: chosen, carry: "work", cause: "user", atRefusal: true });
  picker.reload();
  const { mode, limitMoves } = picker.settings;
  if (mode === "off" || !limitMoves) return;
  const to = await best(leg);
  if (mode === "notify") return advise(leg, to);
  // With nothing to wait for, the session stays open, where /login and /pool can mend things.
  if (to.kind === "exhausted" && !to.returns) leg.notice = "no other account can serve; see /pool";
  else leg.move({ to, carry: "work", cause: "limit" });
}

/**
 * A turn ended in a 429 whose own figures show a full window, so the move need not wait for the transcript's error row.
 * That row is read once `claude` has exited. Every case but the plain one is left to `onFailure`.
 */
export async function onFullWindow(leg: Leg, readings: Fact[]): Promise<void> {
  const { picker, world } = leg.session;
  if (!readings.some((fact) => fact.kind === "reading" && (fact.used ?? 0) >= 1)) return;
  world.store.facts.record(leg.account.id, readings);
  picker.reload();
  await leg.catchUp();
  const { mode, limitMoves } = picker.settings;
  if (mode !== "auto" || !limitMoves || leg.named || leg.wanted || leg.hasQueue || leg.phase.kind !== "occupied")
    return;
  if (picker.standing(leg.account, leg.model).status.kind !== "limited") return;
  const to = await best(leg);
  if (to.kind === "serve" && to.account !== leg.account.id) leg.move({ to, carry: "work", cause: "limit" });
}

/**
 * On an account that is full too, a resumed `claude` opens its limit menu before it has asked for the turn, and writes
 * no refusal. One tiny request tells that from any other dialog.
 */
export async function askWhyStalled(leg: Leg): Promise<void> {
  const { claude, world } = leg.session;
  const [{ probe }, { runProcess }] = await Promise.all([
    import("../../claude/probe.ts"),
    import("../../claude/run-process.ts"),
  ]);
  const failure = await probe(leg.launch, leg.model, { ...world, claude, run: runProcess });
  if (failure && movesOn(failure) && !leg.hasServed) leg.fail(failure);
}

async function wantedMove(leg: Leg): Promise<Admitted | undefined> {
  const { wanted, session, account } = leg;
  if (!wanted) return undefined;
  return session.picker.named(wanted, needOf(session, account)).catch((error) => {
    [leg.wanted, leg.notice] = [undefined, messageOf(error)];
    return undefined;
  });
}

/** Where the pool would rather have the next turn. A healthy account is never left, since a restart has its cost. */
async function voluntaryMove(leg: Leg, onlyIfOut: boolean): Promise<Move["to"] | undefined> {
  const { picker } = leg.session;
  const { mode, resume, limitMoves, thresholdMoves } = picker.settings;
  const { status } = picker.standing(leg.account, leg.model);
  const out = isOut(status.kind);
  if (mode === "off" || !resume || !(out ? limitMoves : thresholdMoves && !onlyIfOut)) return undefined;
  if (status.kind === "ready" && !leg.stepped) return undefined;
  if (leg.named && (!out || leg.named === status.kind)) return undefined;
  // An organisation's refusal is shown, not worked around.
  if (status.kind === "benched" && status.failure.cause === "forbidden") return undefined;

  const to = await best(leg);
  const couldCharge = status.kind === "paid" || (status.kind === "limited" && status.by.kind === "reading");
  if (to.kind === "serve" ? isSamePlace(leg, to) : !(to.returns && couldCharge)) return undefined;
  if (mode === "auto") return to;
  advise(leg, to).catch(() => {});
  return undefined;
}

/** The move that should come before the next turn, if any. */
export async function dueMove(leg: Leg, onlyIfOut = false): Promise<Omit<Move, "carry"> | undefined> {
  const chosen = await wantedMove(leg);
  const to = chosen ?? (await voluntaryMove(leg, onlyIfOut));
  return to && { to, cause: chosen ? "user" : "threshold" };
}

const isUntouched = (leg: Leg) => leg.box === "empty" && leg.session.screen.isUntouched();

/** Whether a restart now would lose nothing: no turn, no background work and no half-typed prompt. */
async function isAtRest(leg: Leg): Promise<boolean> {
  const isIdle = async () => (await leg.presence())?.idle !== false && leg.phase.kind !== "occupied";
  if (!(await isIdle())) return false;
  // The keyboard tells less: a change of focus or a terminal's reply counts as a key.
  const isEmpty = await isBoxEmpty(leg.session.folder);
  return (await isIdle()) && (isEmpty ?? isUntouched(leg));
}

/** Moves now if a move is due and loses nothing. Otherwise the next prompt takes it up. */
export async function moveIfAtRest(leg: Leg, onlyIfOut = false): Promise<void> {
  if (leg.phase.kind !== "quiet" || leg.isOver) return;
  const move = await dueMove(leg, onlyIfOut);
  if (!move || move.to.kind === "exhausted" || move.to.basis === "retest") return;
  // Someone who is at the keyboard as a turn ends is about to type, and the threshold can wait for that prompt.
  if (move.cause === "threshold" && !onlyIfOut && !isUntouched(leg)) return;
  if (await isAtRest(leg)) leg.move({ ...move, carry: "nothing" });
}

/** The account that a switch means, cleared to launch. */
export async function switchTarget(session: Session, need: Need, name: string | undefined): Promise<Admitted> {
  const { picker, world } = session;
  if (name) return picker.named(await findAccount(picker.config.accounts, name), need);
  const other = await picker.other(need);
  if (other.kind === "serve") return other;
  const each = other.standings.map((standing) => ` ${standing.member.id} ${describeStanding(standing, world.now())}.`);
  throw new Fault(`No other account can serve.${each.join("")}`);
}

/** A switch that the user asked for. `act` carries it out, and is called once the message has been handed on. */
export async function planSwitch(leg: Leg, name: string | undefined, force: boolean) {
  const { session, account, phase } = leg;
  const to = await switchTarget(session, needOf(session, account), name);
  const stay = () => {
    leg.wanted = undefined;
  };
  if (to.account === account.id) return { message: `This session is on ${account.id} already.`, act: stay };
  const isBlocked = phase.kind === "failed" && movesOn(phase.failure);
  if (force || (await isAtRest(leg))) {
    const carry = isBlocked || phase.kind === "occupied" ? "work" : "nothing";
    return { message: `Switching to ${to.account}.`, act: () => leg.move({ to, carry, cause: "user" }) };
  }
  const why =
    leg.phase.kind === "occupied" ? "once its work is done" : "with its next prompt, since one may be half typed";
  const act = () => {
    leg.wanted = to.launch.account;
  };
  return { message: `The session moves to ${to.account} ${why}. Add --now to move at once.`, act };
}
