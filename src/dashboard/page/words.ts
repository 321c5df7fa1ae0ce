import prettyMs from "pretty-ms";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Two units, rounded up, so that the time shown is never before the one honoured. */
export function countdown(at: number, now: number): string {
  const unit = at - now >= DAY ? HOUR : MINUTE;
  return prettyMs(Math.max(1, Math.ceil((at - now) / unit)) * unit);
}

export const ago = (at: number, now: number) =>
  now - at < MINUTE ? "just now" : `${prettyMs(now - at, { compact: true })} ago`;

const TIME = { hour: "numeric", minute: "2-digit" } as const;
const TODAY = new Intl.DateTimeFormat(undefined, TIME);
const THIS_WEEK = new Intl.DateTimeFormat(undefined, { ...TIME, weekday: "short" });

export function clock(at: number, now: number): string {
  const date = new Date(Math.ceil(at / MINUTE) * MINUTE);
  return (date.toDateString() === new Date(now).toDateString() ? TODAY : THIS_WEEK).format(date);
}

export const leftOf = (used: number) => Math.min(1, Math.max(0, 1 - used));

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
