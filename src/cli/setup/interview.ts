// Setup's questions. Each has a flag, and its default keeps things as they are on a second run.
import { existsSync } from "node:fs";
import type { StrategyName } from "../../../schemas/config/pool.ts";
import { messageOf } from "../../../schemas/fault.ts";
import { dig } from "../../../schemas/json.ts";
import { type Addition, homePath } from "../../accounts/add.ts";
import { findPoolTokens } from "../../accounts/claude-pool.ts";
import { findLogins } from "../../accounts/find-logins.ts";
import { describeIdentity } from "../../accounts/identity.ts";
import { ENABLED_PATH } from "../../accounts/providers.ts";
import { parseTokenRef } from "../../accounts/token.ts";
import { findHost } from "../../config/host-package.ts";
import { chainUsesPool, preferredModel } from "../../install/wiring.ts";
import { confirm, input, select } from "../ask.ts";
import type { Context, Loaded } from "../context.ts";
import { say } from "../table.ts";
import { objectionToModel, pathArgument } from "./options.ts";

export interface Flags {
  found?: boolean;
  /** The logins that flags name. */
  named: Addition[];
  strategy?: StrategyName;
  paidOverage?: "never" | "last-resort";
  openclaw?: boolean;
  chain?: boolean;
  model?: string;
}

export interface Answers {
  additions: Addition[];
  /** Undefined leaves a setting as it is. */
  strategy?: StrategyName;
  paidOverage?: "never" | "last-resort";
  openclaw: "yes" | "no" | "absent";
  /** The model to put first in the chain, through the pool. */
  model?: string;
  /** The user has a native login and chose to keep it out of the pool. */
  sparesNative: boolean;
}

const STRATEGIES: Record<StrategyName, [string, string]> = {
  adaptive: ["adaptive", "Keeps a warm conversation where it is, and spends quota before it expires."],
  ordered: ["ordered", "Takes the first healthy account in the list."],
  "reset-aware": ["reset-aware", "Takes the account whose week resets soonest."],
  headroom: ["headroom", "Takes the account with the most left."],
  drain: ["drain", "Uses one account up before the next."],
  balanced: ["balanced", "Stays until an account is full, then takes the least used."],
  manual: ["manual", "Never moves by itself."],
};

const MORE = {
  folder: ["A new login", "Claude Code signs in to a folder of its own. This suits most people."],
  existing: ["A login folder I have", "One that CLAUDE_CONFIG_DIR has pointed at. It stays where it is."],
  file: ["A token in a file", "From `claude setup-token`, kept in a private file. Its usage cannot be polled."],
  ref: ["A token in a secret", "From `claude setup-token`, read through one of OpenClaw's secret providers."],
  done: ["No, go on", "`multi-clawd add` adds one later."],
} as const;

const SEATS =
  "Conversations move between the accounts of a pool. If you pool a team's or a client's seat, any of your conversations can move to it, and its own can move to the others.";
const OVERAGE =
  "An account with extra usage switched on goes on at a cost once its plan is used up. The pool does not choose it then, unless you allow that.";

function problemIn(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function askForLogin(
  kind: Exclude<keyof typeof MORE, "done">,
  { paths }: Context,
  check: (addition: Addition) => void,
): Promise<Addition> {
  if (kind === "folder") return {};
  if (kind === "file") return { tokenFile: true };
  const parse = (answer: string): Addition =>
    kind === "ref" ? { tokenRef: parseTokenRef(answer) } : { configDir: pathArgument(answer, paths) };
  const problem = (answer: string) =>
    problemIn(() => check(parse(answer))) ??
    (kind === "ref" || (answer && existsSync(pathArgument(answer, paths))) ? undefined : "There is no such folder");
  return parse(
    await input(kind === "ref" ? "The secret, as env:NAME or source:provider:id:" : "The folder:", undefined, problem),
  );
}

/** `check` throws for logins that cannot be added together. Without `isAsking`, flags and defaults decide. */
export async function interview(
  context: Context,
  loaded: Loaded,
  flags: Flags,
  isAsking: boolean,
  check: (additions: Addition[]) => void,
): Promise<Answers> {
  const { pool, accounts } = loaded.config;
  const tell = (text: string) => say(text, context.env);
  const agrees = async (flag: boolean | undefined, question: string, preset: boolean) =>
    flag ?? (isAsking ? confirm(question, preset) : preset);

  if (accounts.length > 0) await tell(`Accounts so far: ${accounts.map(({ id }) => id).join(", ")}`);
  const additions = [...flags.named];
  const { tokens, notes } = await findPoolTokens(context, loaded.config);
  const found: { name: string; addition: Addition }[] = [
    ...(await findLogins(context, loaded.config)).map(({ path, identity, addition }) => ({
      name: `${homePath(path, context.paths)}${identity ? `, ${describeIdentity(identity)}` : ""}`,
      addition,
    })),
    ...tokens.map(({ name, email, token }) => ({
      name: `claude-pool's ${name}${email ? `, ${email}` : ""}, a setup token to copy`,
      addition: { label: name, tokenFile: true as const, token },
    })),
  ].filter(({ addition }) => !problemIn(() => check([...additions, addition])));
  for (const note of notes) await tell(note);
  if (found.length > 0 || additions.length > 0) await tell(SEATS);
  for (const { name, addition } of found) {
    if (await agrees(flags.found, `Found ${name}. Pool it?`, false)) additions.push(addition);
    else if (!isAsking) await tell(`Found, and not pooled: ${name}`);
  }

  while (isAsking && flags.named.length === 0) {
    // A new pool needs two accounts to be of use.
    const isShort = accounts.length + additions.length < (pool ? 1 : 2);
    const kind = await select(
      `Add account ${accounts.length + additions.length + 1}?`,
      MORE,
      isShort ? "folder" : "done",
    );
    if (kind === "done") break;
    additions.push(await askForLogin(kind, context, (addition) => check([...additions, addition])));
  }

  let { strategy, paidOverage } = flags;
  if (isAsking && !strategy) {
    strategy = await select(
      "How should the pool choose?",
      STRATEGIES,
      pool ? (pool.strategy ?? "ordered") : "adaptive",
    );
  }
  if (isAsking && !paidOverage) {
    await tell(OVERAGE);
    const pays = await confirm(
      "Allow paid overage when no account has plan quota left?",
      pool?.paidOverage === "last-resort",
    );
    paidOverage = pays ? "last-resort" : "never";
  }
  const sparesNative = found.some(({ addition }) => addition.native && !additions.includes(addition));
  const answers = { additions, strategy, paidOverage, sparesNative };

  if (!findHost(context.env)) return { ...answers, openclaw: "absent" };
  // `enabled: false` beside a pool is an earlier no; `true` is an earlier yes, after which the chain is the user's own.
  const enabled = pool && dig(loaded.hostConfig, ...ENABLED_PATH);
  if (
    !(await agrees(flags.openclaw ?? (enabled ? true : undefined), "Use the pool in OpenClaw too?", enabled !== false))
  )
    return { ...answers, openclaw: "no" };
  const pointed = chainUsesPool(loaded);
  const points = await agrees(
    flags.model ? true : (flags.chain ?? (pointed ? false : undefined)),
    "Put the pool first in the default model chain?",
    !enabled,
  );
  const askModel = () => input("With which model?", preferredModel(loaded), objectionToModel);
  const model = points ? (flags.model ?? (isAsking ? await askModel() : preferredModel(loaded))) : undefined;
  return { ...answers, openclaw: "yes", model };
}
