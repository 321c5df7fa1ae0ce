import { basename } from "node:path";
import { styleText } from "node:util";
import { asNumber, asText, dig, entriesOf, type JsonObject } from "../../../schemas/json.ts";
import type { WindowReport } from "../../../schemas/output/overview.ts";
import { plain } from "../../../schemas/text.ts";
import { factsOfRateLimit } from "../../claude/observe.ts";
import { duration, percent } from "../../pool/describe.ts";
import { type Fact, FIVE_HOUR, WEEKLY } from "../../pool/evidence.ts";
import type { Status } from "../../pool/standing.ts";

export interface AccountView {
  id: string;
  status: Status;
  windows: WindowReport[];
}

export interface StatusView {
  project: string | undefined;
  account: AccountView;
  siblings: AccountView[];
  billing: "subscription" | "paid overage" | "API";
  /** What the pool is about to do, or wants the user to. */
  notice: string | undefined;
  now: number;
  colour: boolean;
}

type Colour = "green" | "yellow" | "red" | "cyan" | "dim" | "bold";

const WARM = 0.6;
const HOT = 0.85;
const MAX_SIBLINGS = 5;
const SHORT_NAMES: Record<string, string> = { [FIVE_HOUR]: "5h", [WEEKLY]: "wk" };
const TROUBLES: Partial<Record<Status["kind"], string>> = {
  drifted: "signed in as someone else",
  benched: "login failed",
  disabled: "disabled",
};

const colourOf = (used = 0): Colour => (used >= HOT ? "red" : used >= WARM ? "yellow" : "green");
const shown = (used: number | undefined) => (used === undefined ? "?" : percent(used));

/** The readings in a status line's input. It says nothing of paid overage. */
export function readingsIn(input: JsonObject, at: number): Fact[] {
  const windows = entriesOf(input.rate_limits).map(([name, window]) => {
    const used = asNumber(dig(window, "used_percentage"));
    return [name, { utilization: used === undefined ? used : used / 100, resetsAt: dig(window, "resets_at") }];
  });
  return factsOfRateLimit({ unifiedWindows: Object.fromEntries(windows) }, at).filter(({ kind }) => kind === "reading");
}

/** Two lines, the most important first in each, since Claude Code cuts what does not fit. */
export function drawStatusLine(input: JsonObject, view: StatusView): string {
  const { project, account, siblings, billing, notice, now } = view;
  const paint = (colour: Colour, text: string) =>
    view.colour ? styleText(colour, text, { validateStream: false }) : text;
  const line = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(paint("dim", " · "));
  const text = (...path: string[]) => plain(asText(dig(input, ...path)) ?? "");
  const number = (...path: string[]) => asNumber(dig(input, ...path));

  const own = ({ window, scope, name, used, resetsAt }: WindowReport) => {
    const reset = (used ?? 0) >= HOT && resetsAt ? ` (resets in ${duration(resetsAt - now)})` : "";
    return `${(!scope && SHORT_NAMES[window]) || plain(name)} ${paint(colourOf(used), shown(used) + reset)}`;
  };
  const sibling = ({ id, status, windows }: AccountView) => {
    const trouble = TROUBLES[status.kind];
    if (trouble) return paint(status.kind === "disabled" ? "dim" : "red", `${id} ${trouble}`);
    if (status.kind === "limited") return paint("red", `${id} back in ${duration(status.until - now)}`);
    const used = [FIVE_HOUR, WEEKLY].map(
      (name) => windows.find(({ window, scope }) => window === name && !scope)?.used,
    );
    return `${id} ${used.map((each) => paint(each === undefined ? "dim" : colourOf(each), shown(each))).join("/")}`;
  };

  const name = project ? `${project}/${account.id}` : account.id;
  const trouble = TROUBLES[account.status.kind];
  const context = number("context_window", "used_percentage");
  const [added, removed] = ["added", "removed"].map((kind) => number("cost", `total_lines_${kind}`) ?? 0);
  const session = line(
    trouble ? paint("red", `${name} ${trouble}`) : paint("cyan", name),
    text("model", "display_name"),
    basename(text("workspace", "current_dir")),
    context !== undefined && `context ${paint(colourOf(context / 100), percent(context / 100))}`,
    `$${(number("cost", "total_cost_usd") ?? 0).toFixed(2)}`,
    `${paint("green", `+${added}`)} ${paint("red", `-${removed}`)}`,
    paint(billing === "subscription" ? "dim" : "red", billing),
  );
  const pool = line(
    notice && paint("yellow", plain(notice)),
    ...account.windows.map(own),
    ...siblings.slice(0, MAX_SIBLINGS).map(sibling),
    siblings.length > MAX_SIBLINGS && paint("dim", `${siblings.length - MAX_SIBLINGS} more in /pool`),
  );
  return [session, pool].filter(Boolean).join("\n");
}
