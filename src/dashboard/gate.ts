import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

const TICKET_MS = 2 * 60_000;

const newSecret = () => randomBytes(24).toString("base64url");

function presents({ headers }: IncomingMessage, secret: string): boolean {
  const [given, wanted] = [Buffer.from(headers.authorization ?? ""), Buffer.from(`Bearer ${secret}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/** Host stops a page whose name was pointed at loopback, and Origin stops any other page. Any port may be a tunnel's. */
export function isOwnPage({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost):\d{1,5}$/.test(host) && (origin === undefined || origin === `http://${host}`);
}

/**
 * Who may see and do things. A browser is started with a ticket instead of the key, because every user of the machine
 * can read its arguments. A ticket buys the key once.
 */
export function createGate(now: () => number) {
  const key = newSecret();
  let ticket: { secret: string; endsAt: number } | undefined;
  return {
    key,
    admits: (request: IncomingMessage) => presents(request, key),
    issueTicket(): string {
      ticket = { secret: newSecret(), endsAt: now() + TICKET_MS };
      return ticket.secret;
    },
    redeems(request: IncomingMessage): boolean {
      const isGood = ticket !== undefined && now() < ticket.endsAt && presents(request, ticket.secret);
      if (isGood) ticket = undefined;
      return isGood;
    },
  };
}

export type Gate = ReturnType<typeof createGate>;
