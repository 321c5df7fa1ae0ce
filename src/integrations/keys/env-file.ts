import { parse } from "dotenv";
import type { NewKey } from "./keyring.ts";
import { PROVIDERS, type Provider } from "./providers.ts";
import { AN_ID, CLOUDFLARE_ID, issuerOf, objectionTo } from "./secret.ts";

/** A line that concerns a provider: its key, or a note on why it gave none. */
export interface Finding {
  line: number;
  variable: string;
  key?: NewKey;
  note?: string;
}

interface Assignment {
  line: number;
  variable: string;
  value: string;
  /** The provider that the name begins with, and the words after it. */
  named?: { provider: Provider; rest: string };
}

const LEADING = /^_((export|set|env|my|vite|next_public|react_app)_)*/;
const SECRET_WORDS = /^((ai|api|hub|studio|access|auth|secret|\d+)_)*($|(api)?(key|token)s?\d*_)/;
const ID_WORDS = /(^|_)(id|org|organization|project|account|user|username)_$/;
const URL_WORDS = /(^|_)(url|base|host|endpoint)_$/;

function namedIn(variable: string): Assignment["named"] {
  const words = `_${variable.replace(/([a-z])([A-Z])/g, "$1_$2")}_`.toLowerCase().replace(/[\W_]+/g, "_");
  const name = words.replace(LEADING, "");
  for (const provider of PROVIDERS) {
    const alias = [provider.id, ...(provider.aliases ?? [])].find((each) => new RegExp(`^${each}\\d*_`).test(name));
    if (alias) return { provider, rest: name.slice(alias.length).replace(/^\d*_/, "") };
  }
  return undefined;
}

/** Line by line, so that a name used twice gives both keys and every message has its line. */
function assignmentsIn(text: string): Assignment[] {
  return text.split(/\r\n?|\n/).flatMap((row, index) => {
    const [, left, right] = /^\s*((?:\$env:)?[\w][\w\s.-]{0,79}?)\s*[=:](.*)$/.exec(row) ?? [];
    const bare = row.trim();
    if (left === undefined) return issuerOf(bare) ? [{ line: index + 1, variable: "(no name)", value: bare }] : [];
    const variable = left.replace(/^(export|set)\s+/, "");
    const value = (parse(`value=${right}`).value ?? "").trim();
    return [{ line: index + 1, variable, value, named: namedIn(variable) }];
  });
}

/** Whether the file points this provider's variables at some other service. */
function isRedirected(provider: Provider, all: readonly Assignment[]): boolean {
  const own = new URL((provider.free ?? provider.spending)?.url ?? "").hostname;
  return all.some(({ named, value }) => {
    const host = named?.provider === provider && URL_WORDS.test(named.rest) && URL.parse(value)?.hostname;
    return host && host !== own;
  });
}

function judge({ value, named }: Assignment, redirected: ReadonlySet<Provider>): Pick<Finding, "key" | "note"> {
  const issuer = issuerOf(value);
  const provider = issuer ?? named?.provider;
  if (!provider) return {};
  if (!issuer && named) {
    if (ID_WORDS.test(named.rest) && !/key_(?!id_)/.test(named.rest)) return { note: AN_ID };
    const byHand = `if it is a key of ${provider.label}, use \`keys add ${provider.id}\``;
    if (!SECRET_WORDS.test(named.rest)) return /key|token_|secret/.test(named.rest) ? { note: byHand } : {};
    if (redirected.has(provider)) return { note: `the file points it at another service; ${byHand}` };
  }
  const note = objectionTo(value, provider);
  if (note) return { note };
  const misnamed = named && named.provider !== provider;
  return { key: { provider, secret: value }, note: misnamed ? `its prefix is that of ${provider.label}` : undefined };
}

/** The keys in a .env-style text. A key's own prefix outranks its name, so that it reaches no other provider. */
export function findKeys(text: string): Finding[] {
  const all = assignmentsIn(text);
  const redirected = new Set(PROVIDERS.filter((provider) => isRedirected(provider, all)));
  const accountId = all.find(
    ({ named, value }) => named?.provider.forAccount && named.rest.startsWith("account_") && CLOUDFLARE_ID.test(value),
  )?.value;
  return all.flatMap((assignment) => {
    const { key, note } = judge(assignment, redirected);
    if (key?.provider.forAccount) key.accountId = accountId;
    return key || note ? [{ line: assignment.line, variable: assignment.variable, key, note }] : [];
  });
}
