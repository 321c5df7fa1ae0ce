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
  named?: { provider: Provider; rest: string; isShared: boolean };
}

const LEADING = /^_((export|set|env|my|vite|next_public|react_app|api|apikey|key|token)_)*/;
const SECRET_WORDS = /^(?!secret_access_)((ai|api|hub|studio|access|auth|secret|\d+)_)*($|(api)?(key|token)s?\d*_)/;
/** After a name that other services use too, as in GOOGLE_SECRET or CF_ACCESS_TOKEN, only these mean an API key. */
const API_WORDS = /^(ai|api|apikey)_(?!.*secret_)/;
const ID_WORDS = /(^|_)(id|org|organization|project|account|user|username)_$/;
const URL_WORDS = /(^|_)(url|base|host|endpoint)_$/;
/** What points a client of OpenAI's API at some other service, without OpenAI's name in front. */
const ANY_ENDPOINT = /^_((llm|ai|model)_)?(base_url|api_(base|url|host|endpoint))_|_azure_openai_/;

const ASSIGNMENT = /^((?:\$env:)?\w[\w\s.-]{0,79}?)["']?\s*[=:](.*)$/;

const wordsOf = (variable: string) =>
  `_${variable.replace(/([a-z])([A-Z])/g, "$1_$2")}_`.toLowerCase().replace(/[\W_]+/g, "_");

function namedIn(variable: string): Assignment["named"] {
  const name = wordsOf(variable).replace(LEADING, "");
  for (const provider of PROVIDERS) {
    const { id, aliases = [], sharedName } = provider;
    const alias = [id, ...aliases, sharedName].find((each) => each && new RegExp(`^${each}\\d*_`).test(name));
    if (alias) return { provider, rest: name.slice(alias.length).replace(/^\d*_/, ""), isShared: alias === sharedName };
  }
  return undefined;
}

/** The name and value in a line of a .env file, a shell script, YAML or JSON. */
function assignmentIn(row: string): Omit<Assignment, "line"> | undefined {
  const text = row.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").trim();
  if (/^(#|\/\/)/.test(text)) return undefined;
  // The quotes in `- "NAME=value"` and `set "NAME=value"` are around the whole.
  const bare = text.replace(/^(export|set|[-*])\s+/, "").replace(/[;,]$/, "");
  const [, variable, right] = ASSIGNMENT.exec(bare.replace(/^(["'])([^"']*)\1$|^["']/, "$2")) ?? [];
  const wholeKey = (part: string) => part.split(/[^\w-]+/).find((word) => issuerOf(word) && /[a-z\d]{20}/i.test(word));
  // A key before a colon is no name, and must not be printed as one.
  const unnamed = wholeKey(variable ?? bare);
  if (unnamed) return { variable: "(no name)", value: unnamed };
  if (variable === undefined) return undefined;
  return { variable, value: (parse(`value=${right}`).value ?? "").trim(), named: namedIn(variable) };
}

/** `together` for api.together.ai and for api.together.xyz. */
const ownerOf = (address: string) =>
  URL.parse(address.includes("://") ? address : `https://${address}`)
    ?.hostname.split(".")
    .at(-2);

/** Whether the file may point this provider's variables at some other service. */
function isRedirected(provider: Provider, all: readonly Assignment[]): boolean {
  const own = ownerOf((provider.free ?? provider.spending)?.url ?? "");
  return all.some(({ named, variable, value }) => {
    const isAddress = named
      ? named.provider === provider && URL_WORDS.test(named.rest)
      : provider.id === "openai" && ANY_ENDPOINT.test(wordsOf(variable));
    return isAddress && value !== "" && ownerOf(value) !== own;
  });
}

function judge({ value, named }: Assignment, redirected: ReadonlySet<Provider>): Pick<Finding, "key" | "note"> {
  const issuer = issuerOf(value);
  const provider = issuer ?? named?.provider;
  if (!provider) return {};
  if (!issuer && named) {
    if (ID_WORDS.test(named.rest) && !/key_(?!id_)/.test(named.rest)) return { note: AN_ID };
    const byHand = `if it is a key of ${provider.label}, use \`keys add ${provider.id}\``;
    const isKey = SECRET_WORDS.test(named.rest) && (!named.isShared || API_WORDS.test(named.rest));
    if (!isKey) return /key|token_|secret/.test(named.rest) ? { note: byHand } : {};
    if (redirected.has(provider)) return { note: `the file may point it at another service; ${byHand}` };
  }
  const note = objectionTo(value, provider);
  if (note) return { note };
  const misnamed = named && named.provider !== provider;
  return { key: { provider, secret: value }, note: misnamed ? `its prefix is that of ${provider.label}` : undefined };
}

/** The keys in a .env-style text. A key's own prefix outranks its name, so that it reaches no other provider. */
export function findKeys(text: string): Finding[] {
  // Line by line, so that a name used twice gives both keys and every message has its line.
  const all = text.split(/\r\n?|\n/).flatMap((row, index) => {
    const assignment = assignmentIn(row);
    return assignment ? [{ ...assignment, line: index + 1 }] : [];
  });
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
