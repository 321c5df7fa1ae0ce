import type { Result } from "../../../schemas/output/doctor.ts";
import type { AccountReport } from "../../../schemas/output/overview.ts";
import { when } from "../../pool/describe.ts";
import { about, type Check, fail, ok, orOk, warn } from "./check.ts";

const LAPSE_NOTICE_MS = 7 * 86_400_000;

function loginResult({ id, email, login, status }: AccountReport): Result {
  const { state, detail } = login;
  const signIn = `multi-clawd login ${id}`;
  const probe = `multi-clawd doctor --probe ${id}`;
  if (state === "verified") return ok(`verified${email ? ` as ${email}` : ""}: ${detail}`);
  if (state === "unverified") return warn(`not verified: ${detail}`, probe);
  // No turn is lost to an account that the user has switched off.
  const report = status.kind === "disabled" ? warn : fail;
  if (state === "drifted") return report(detail, `${signIn}, or to keep it: multi-clawd accept ${id}`);
  return report(
    state === "failed" ? `failed: ${detail}` : detail,
    state === "failed" ? `${signIn}, then ${probe}` : signIn,
  );
}

function lapseResult({ id, login: { lapsesAt, state } }: AccountReport, now: number): Result[] {
  if (lapsesAt === undefined || lapsesAt - now > LAPSE_NOTICE_MS || state === "lapsed") return [];
  const message = lapsesAt > now ? `its login lapses ${when(lapsesAt, now)}` : "its login can no longer be renewed";
  return [warn(message, `multi-clawd login ${id}`)];
}

export const loginsCheck: Check = {
  id: "logins",
  title: "Logins",
  run: ({ overview: { accounts, at } }) =>
    accounts.flatMap((account) =>
      [loginResult(account), ...lapseResult(account, at)].map((result) => about(account.id, result)),
    ),
};

export const identitiesCheck: Check = {
  id: "identities",
  title: "Identities",
  run({ overview: { accounts } }) {
    const results = accounts.flatMap(({ id, email, organization, sameSeatAs }, index) => {
      const first = accounts.slice(0, index).find((earlier) => sameSeatAs.includes(earlier.id));
      if (!first) return [];
      const message = `is the same seat as ${first.id} (${email} in ${organization}), so the two share one quota`;
      return [about(id, warn(message, `multi-clawd login ${id} with another account, or multi-clawd remove ${id}`))];
    });
    const known = accounts.filter(({ email }) => email).length;
    const unknown = accounts.length > known ? `; ${accounts.length - known} cannot be told, as a token cannot` : "";
    return known > 1 ? orOk(results, `${known} accounts are distinct seats${unknown}`) : results;
  },
};
