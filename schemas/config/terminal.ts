import { type Static, Type } from "@sinclair/typebox";
import { Text } from "./account.ts";
import { OneOf } from "./pool.ts";

export const MODES = ["auto", "notify", "off"] as const;

const DEFAULTS = {
  mode: "auto" as (typeof MODES)[number],
  thresholdMoves: true,
  limitMoves: true,
  resume: true,
  wait: true,
  idleMoveMs: 300_000,
  retries: 5,
  retryDelayMs: 10_000,
  statusLine: true,
  attachable: false,
};

const Switch = (
  key: "thresholdMoves" | "limitMoves" | "resume" | "wait" | "statusLine" | "attachable",
  description: string,
) => Type.Optional(Type.Boolean({ default: DEFAULTS[key], description }));

const Amount = (key: "idleMoveMs" | "retries" | "retryDelayMs", minimum: number, description: string) =>
  Type.Optional(Type.Number({ minimum, default: DEFAULTS[key], description }));

const Arguments = (description: string) => Type.Array(Type.String({ description: "One argument." }), { description });

export const TerminalConfig = Type.Object(
  {
    mode: Type.Optional(
      OneOf(MODES, {
        default: DEFAULTS.mode,
        description: "At a limit: move by itself, show a notification with the command that moves, or do nothing.",
      }),
    ),
    thresholdMoves: Switch("thresholdMoves", "Move between turns when the account is past the pool's threshold."),
    limitMoves: Switch("limitMoves", "Move when the account refuses a turn for a usage limit or a dead login."),
    resume: Switch("resume", "Take the conversation along at a limit. false opens a new one on the next account."),
    continueMessage: Type.Optional(
      Type.String({
        description: "Sent to carry interrupted work on, in place of Claude Code's own words. Empty waits for you.",
      }),
    ),
    wait: Switch("wait", "When every account is out, count down to the soonest reset and go on. false stops."),
    modelFallback: Type.Optional(
      Type.Array(Text("A model id."), {
        description: "At one model's cap, try these on the same account, in order, before another account.",
      }),
    ),
    idleMoveMs: Amount("idleMoveMs", 1000, "How often an idle session checks whether others have filled its account."),
    retries: Amount(
      "retries",
      0,
      "How many times a turn is tried again after Claude Code gives up on a passing fault.",
    ),
    retryDelayMs: Amount("retryDelayMs", 0, "The pause before the first such retry. It doubles, up to two minutes."),
    statusLine: Switch("statusLine", "Add the pool's status line under your own."),
    attachable: Switch("attachable", "Start every session so that `multi-clawd attach` can join it."),
    args: Type.Optional(
      Arguments("Arguments for every `claude` session. A flag on the command line replaces its default."),
    ),
    aliases: Type.Optional(
      Type.Array(Type.Object({ name: Text("The word that you type."), args: Arguments("What it stands for.") }), {
        description: "Short words for `claude` arguments.",
      }),
    ),
  },
  { description: "Sessions started with `multi-clawd run`." },
);
export type TerminalConfig = Static<typeof TerminalConfig>;

/** `overrides` are one launch's flags. */
export const terminalSettings = ({ terminal }: { terminal?: TerminalConfig }, overrides: TerminalConfig = {}) => ({
  ...DEFAULTS,
  ...terminal,
  ...overrides,
});
