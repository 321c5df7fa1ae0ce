// The pieces in which `list` and `status` show an account.
import type { AccountReport, WindowReport } from "../../../schemas/output/overview.ts";
import { duration, when } from "../../pool/describe.ts";
import { quotaBar } from "../bar.ts";
import { paint, plain } from "../print.ts";

const STATUS_COLOURS = { ready: "green", near: "yellow", paid: "yellow", disabled: "dim" } as const;
const LOGIN_COLOURS = { verified: "green", unverified: "yellow" } as const;

const colourIn = <T extends object>(colours: T, key: string) =>
  key in colours ? colours[key as keyof T] : ("red" as const);

export const loginText = ({ login }: AccountReport) => paint(colourIn(LOGIN_COLOURS, login.state), login.state);

export function statusText({ status }: AccountReport): string {
  const text = status.kind === "ready" ? "ready" : status.text.replace(/^(is|has|was) /, "");
  return paint(colourIn(STATUS_COLOURS, status.kind), plain(text));
}

export const nameText = ({ id, label }: AccountReport) => (label ? `${id} (${plain(label)})` : id);

export const ago = (at: number, now: number) => `${duration(Math.max(0, now - at))} ago`;

export const leftText = ({ used }: WindowReport, cells: number) =>
  used === undefined ? paint("yellow", "warned") : quotaBar(used, cells);

/** A window's label and its line, for `fields`. */
export function windowField(window: WindowReport, now: number, width: number): [string, string] {
  const { name, resetsAt, used } = window;
  const reset = resetsAt === undefined ? "" : `, resets ${when(resetsAt, now)}`;
  return [plain(name), `${leftText(window, width < 72 ? 5 : 10)}${used === undefined ? "" : " left"}${reset}`];
}
