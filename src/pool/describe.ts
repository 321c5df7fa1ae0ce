import prettyMs from "pretty-ms";
import type { Choice, Exhausted } from "./choose.ts";
import { FIVE_HOUR, OVERAGE, WEEKLY } from "./evidence.ts";
import type { Standing } from "./standing.ts";

export const percent = (fraction: number) => `${Math.floor(fraction * 100 + 1e-9)}%`;

/** Rounded up to the minute, so that the time shown is never before the one honoured. */
export const duration = (ms: number) =>
  prettyMs(ms < 60_000 ? Math.ceil(ms / 1000) * 1000 : Math.ceil(ms / 60_000) * 60_000, { unitCount: 3 });

/** `in 2h 5m (Sat 18:55)`, in local time. */
export function when(at: number, now: number): string {
  const [weekday, , , , clock] = new Date(Math.ceil(at / 60_000) * 60_000).toString().split(" ");
  return `in ${duration(Math.max(0, at - now))} (${weekday} ${clock?.slice(0, 5)})`;
}

const WINDOW_NAMES = new Map([
  [FIVE_HOUR, "5-hour"],
  [WEEKLY, "weekly"],
  [OVERAGE, "paid-overage"],
]);

/** `5-hour`, `weekly`, `Fable weekly`. */
export function windowName({ window, scope }: { window: string; scope?: string }): string {
  const name = WINDOW_NAMES.get(window) ?? window.replaceAll("_", "-");
  return scope ? `${scope.charAt(0).toUpperCase()}${scope.slice(1)} ${name}` : name;
}

/** Completes a sentence that starts with the account's id. */
export function describeStanding({ member, status }: Standing, now: number): string {
  switch (status.kind) {
    case "ready":
      return "can serve";
    case "near": {
      const { reading } = status;
      const amount = reading.used === undefined ? "is near the end of" : `has used ${percent(reading.used)} of`;
      return `${amount} its ${windowName(reading)} window`;
    }
    case "paid":
      return `is on paid overage; plan quota returns ${when(status.until, now)}`;
    case "limited":
      if (status.reserve) {
        const kept = `the last ${percent(status.reserve)} of its ${windowName(status.by)} window`;
        return `is keeping ${kept} in reserve; back for gateway turns ${when(status.until, now)}`;
      }
      return `is at its ${windowName(status.by)} limit; back ${when(status.until, now)}`;
    case "benched":
      return status.failure.cause === "forbidden"
        ? `was refused: ${status.failure.detail}`
        : `has no working login (${status.failure.detail}); run \`multi-clawd login ${member.id}\``;
    case "drifted":
      return `is signed in as someone else; run \`multi-clawd login ${member.id}\`, or \`multi-clawd accept ${member.id}\` to keep it`;
    case "disabled":
      return `is disabled; run \`multi-clawd enable ${member.id}\``;
    case "skipped":
      return `cannot run: ${status.detail}`;
  }
}

function describeExhausted({ returns, standings }: Exhausted, now: number): string {
  const first = returns ? ` The soonest reset is ${returns.account}'s, ${when(returns.at, now)}.` : "";
  const each = standings.map((standing) => ` ${standing.member.id} ${describeStanding(standing, now)}.`);
  return `No account can serve.${first}${each.join("")}`;
}

export function describeChoice(choice: Choice, askedFor: string, now: number): string {
  if (choice.kind === "exhausted") return describeExhausted(choice, now);
  const step =
    choice.model === askedFor ? "" : `No account can serve ${askedFor}, so the pool steps down to ${choice.model}. `;
  return `${step}The next turn goes to ${choice.account} because ${choice.because}.`;
}
