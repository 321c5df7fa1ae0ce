// The accounts of shakeebshaan/claude-pool. They are setup tokens, which do not rotate, so a copy signs nothing out.
import { join, resolve } from "node:path";
import type { Config } from "../../schemas/config/checked.ts";
import { asText, dig, parseObject } from "../../schemas/json.ts";
import { readText } from "../claude/files.ts";
import type { Place } from "../config/edit/plan.ts";
import { objectionToToken } from "./token.ts";

interface PoolToken {
  name: string;
  email?: string;
  token: string;
}

function whyUnusable(entry: unknown, token: string): string | undefined {
  if (dig(entry, "enabled") === false) return "is switched off";
  if (!token || dig(entry, "dead")) return "needs a login";
  return objectionToToken(token) && "holds no setup token";
}

/** Its tokens that are no account of ours yet, and a line for each one that cannot be offered. It only reads. */
export async function findPoolTokens({ env, paths }: Place, config: Config) {
  const file = resolve(env.CLAUDE_POOL_HOME || join(paths.home, ".claude-pool"), "accounts.json");
  const found = { tokens: [] as PoolToken[], notes: [] as string[] };
  const text = await readText(file).catch(() => "");
  if (text === undefined) return found;
  const entries = parseObject(text)?.accounts;
  if (!Array.isArray(entries))
    return { ...found, notes: [`${file} cannot be read as claude-pool's list of accounts.`] };

  // The name counts too, since a later login on either side gives one account two tokens.
  const taken = new Set<string | undefined>();
  for (const { login, label } of config.accounts) {
    if (login.kind === "token-file") taken.add(label).add((await readText(login.file).catch(() => ""))?.trim());
  }
  for (const [index, entry] of entries.entries()) {
    const name = asText(dig(entry, "name")) ?? `account ${index + 1}`;
    const token = asText(dig(entry, "token"))?.trim() ?? "";
    if (taken.has(name) || (token && taken.has(token))) continue;
    const why = whyUnusable(entry, token);
    if (why) found.notes.push(`Not offered: claude-pool's ${name} ${why}.`);
    else {
      found.tokens.push({ name, token, email: asText(dig(entry, "email")) });
      taken.add(name).add(token);
    }
  }
  return found;
}
