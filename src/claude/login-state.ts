import type { Account } from "../../schemas/config/checked.ts";
import { asNumber, asText, dig } from "../../schemas/json.ts";
import type { LoginReport } from "../../schemas/output/overview.ts";
import { duration } from "../pool/describe.ts";
import { type Evidence, hasDrifted, standingLoginFailure } from "../pool/evidence.ts";
import { credentialsFile, readJson, usesToken } from "./files.ts";

const PROOF_LASTS_MS = 24 * 3_600_000;

/** What a stored login says of itself, without its tokens. */
export interface StoredLogin {
  /** A refused refresh blanks both tokens on disk. */
  isBlank: boolean;
  expiresAt?: number;
  lapsesAt?: number;
}

/** Undefined for a token, and on macOS, where Claude Code reads the Keychain and a file may be a leftover. */
export async function readStoredLogin(account: Account): Promise<StoredLogin | undefined> {
  if (usesToken(account) || process.platform === "darwin") return undefined;
  const login = dig(await readJson(credentialsFile(account)), "claudeAiOauth");
  const hasAccess = asText(dig(login, "accessToken")) !== undefined;
  return {
    isBlank: !hasAccess && !asText(dig(login, "refreshToken")),
    expiresAt: hasAccess ? asNumber(dig(login, "expiresAt")) : undefined,
    lapsesAt: asNumber(dig(login, "refreshTokenExpiresAt")),
  };
}

/** When the present login lapses, as Claude Code last said. */
export const recordedLapse = ({ loginExpiry, signIn }: Evidence) =>
  loginExpiry && loginExpiry.at > (signIn?.at ?? 0) ? loginExpiry.expiresAt : undefined;

/** A file's presence and a usage poll prove nothing, and a recorded failure stands until a turn succeeds. */
export function judgeLogin(
  evidence: Evidence,
  stored: StoredLogin | undefined,
  missing: string | undefined,
  now: number,
): Pick<LoginReport, "state" | "detail"> {
  if (missing || stored?.isBlank) return { state: "missing", detail: missing ?? "not signed in" };
  if (hasDrifted(evidence)) {
    const [actual, pinned] = [evidence.identity, evidence.pin].map((who) => `${who?.email} (${who?.organization})`);
    return { state: "drifted", detail: `signed in as ${actual}, but pinned to ${pinned}` };
  }
  const failure = standingLoginFailure(evidence);
  // Finding no login is not a refusal, and there is one now.
  if (failure && (failure.cause !== "missing" || failure.at >= (evidence.signIn?.at ?? 0))) {
    const since = (evidence.signIn?.at ?? 0) > failure.at ? "; the login has changed since, but served no turn" : "";
    return { state: "failed", detail: `${failure.detail} (${duration(now - failure.at)} ago)${since}` };
  }
  const { expiresAt = 0, lapsesAt = Number.POSITIVE_INFINITY } = stored ?? { lapsesAt: recordedLapse(evidence) };
  if (expiresAt > now) return { state: "verified", detail: "its access token is unexpired" };
  if (lapsesAt <= now) return { state: "lapsed", detail: `it lapsed ${duration(now - lapsesAt)} ago` };
  const servedAt = Math.max(0, ...(evidence.ownSuccesses ?? evidence.successes).map(({ at }) => at));
  if (servedAt > Math.max(expiresAt, now - PROOF_LASTS_MS, evidence.signIn?.at ?? 0)) {
    return { state: "verified", detail: `it served a turn ${duration(Math.max(0, now - servedAt))} ago` };
  }
  const detail = expiresAt ? "its access token has expired, and no recent turn shows that it renews" : undefined;
  return { state: "unverified", detail: detail ?? "it has served no turn in the last 24 hours" };
}
