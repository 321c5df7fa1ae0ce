import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";

export const Time = (description: string) => Type.Number({ description: `${description} Epoch milliseconds.` });

export const WindowReport = Type.Object({
  window: Type.String({ description: "Claude Code's name for the span, such as five_hour or seven_day." }),
  scope: Type.Optional(Type.String({ description: "The model family that it binds. Absent: the whole account." })),
  name: Type.String({ description: "Such as 5-hour, weekly or Fable weekly." }),
  used: Type.Optional(Type.Number({ description: "The fraction used, which may pass 1. A warning has none." })),
  resetsAt: Type.Optional(Time("When it resets.")),
  readAt: Time("When it was read."),
});
export type WindowReport = Static<typeof WindowReport>;

export const LoginReport = Type.Object({
  kind: OneOf(["native", "folder", "token-file", "token-ref"], { description: "Where the login is kept." }),
  state: OneOf(["verified", "unverified", "failed", "missing", "lapsed", "drifted"], {
    description: "verified takes an unexpired access token, or a turn served in the last 24 hours.",
  }),
  detail: Type.String({ description: "What that state rests on." }),
  lapsesAt: Type.Optional(Time("When the login needs a new sign-in.")),
});
export type LoginReport = Static<typeof LoginReport>;

export const StatusReport = Type.Object({
  kind: OneOf(["ready", "near", "paid", "limited", "benched", "drifted", "disabled", "skipped"], {
    description: "Where the account stands in a choice. ready and near can serve from plan quota.",
  }),
  text: Type.String({ description: "Completes a sentence that starts with the account's id." }),
  until: Type.Optional(Time("When plan quota returns, for limited and paid.")),
});
export type StatusReport = Static<typeof StatusReport>;

export const AccountReport = Type.Object({
  id: Type.String(),
  label: Type.Optional(Type.String()),
  folder: Type.String(),
  email: Type.Optional(Type.String()),
  organization: Type.Optional(Type.String()),
  plan: Type.Optional(Type.String({ description: "Such as pro or max 20x." })),
  pooled: Type.Boolean({ description: "Whether the pool, or the project asked about, may choose it." }),
  sameSeatAs: Type.Array(Type.String(), { description: "Accounts with the same seat, and so the same quota." }),
  login: LoginReport,
  status: StatusReport,
  windows: Type.Array(WindowReport, { description: "Current windows: 5-hour, weekly, then the rest." }),
  readAt: Type.Optional(Time("The latest reading, even one that has since run out.")),
});
export type AccountReport = Static<typeof AccountReport>;

const Reset = Type.Object({ account: Type.String(), window: Type.String(), at: Time("When it resets.") });

export const CapacityReport = Type.Object({
  seats: Type.Number({ description: "The members, with each seat counted once." }),
  serving: Type.Number({ description: "Those of them that can serve from plan quota now." }),
  unread: Type.Number({ description: "Those serving with no current reading. They add nothing to the sums." }),
  usable: Type.Number({ description: "What is left in each serving seat's fullest window, summed. 1 is one seat." }),
  fiveHourLeft: Type.Number({ description: "The same sum for the 5-hour window alone." }),
  weeklyLeft: Type.Number({ description: "The same sum for the weekly window alone." }),
  firstReset: Type.Optional(Reset),
  lastReset: Type.Optional(Reset),
});
export type CapacityReport = Static<typeof CapacityReport>;

/** `list --json`. */
export const Overview = Type.Object({
  at: Time("When the report was made."),
  accounts: Type.Array(AccountReport),
  pool: Type.Optional(
    Type.Object({
      id: Type.String({ description: "The pool's id, or the name of the project asked about." }),
      strategy: Type.String(),
      next: Type.Optional(Type.String({ description: "The account that a new conversation gets." })),
      nextModel: Type.Optional(Type.String({ description: "The model for which `next` was chosen." })),
      reason: Type.String({ description: "Why it is next, or when an account returns." }),
      capacity: CapacityReport,
    }),
  ),
});
export type Overview = Static<typeof Overview>;
