// Signing an account in at a terminal, whichever kind of login it has.
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import type { SecretRef } from "../../../schemas/config/account.ts";
import type { Account } from "../../../schemas/config/checked.ts";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import type { Browser } from "../../accounts/browser.ts";
import { describeIdentity, type Standing } from "../../accounts/identity.ts";
import { signInEnv, startSignIn } from "../../accounts/sign-in.ts";
import { objectionToToken, saveToken } from "../../accounts/token.ts";
import { findClaude } from "../../claude/executable.ts";
import { canAsk, hiddenInput } from "../ask.ts";
import type { Context } from "../context.ts";
import { paint, plain, print, printError, warn } from "../print.ts";

export interface LoginOptions {
  browser: Browser;
  email?: string;
  sso?: boolean;
  tokenStdin?: boolean;
}

function report(context: Context, { id }: Account, { identity, driftedFrom }: Standing): void {
  print(plain(`${id} is signed in${identity ? ` as ${describeIdentity(identity)}` : ""}.`));
  if (driftedFrom) {
    throw new Fault(`${id} is pinned to ${describeIdentity(driftedFrom)}, so it is skipped for now`, {
      next: `multi-clawd accept ${id}, or multi-clawd login ${id} to sign the other one back in`,
    });
  }
  const evidence = context.store.facts.evidence();
  const twin = context
    .load()
    .config.accounts.find((other) => other.id !== id && evidence.get(other.id)?.identity?.seat === identity?.seat);
  if (identity && twin)
    warn(`${twin.id} is the same seat, so the two share one quota. A private window lets you pick another.`);
}

async function storedLogin(context: Context, account: Account, options: LoginOptions): Promise<void> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const claude = findClaude(context.load().config, context.env);
  const onUrl = (url: string) =>
    print(`If no browser opens, visit\n  ${plain(url)}\nand paste the code that it gives here.`);
  const { done, paste } = await startSignIn(account, {
    ...context,
    ...options,
    claude,
    signal: stop.signal,
    onUrl,
    onNotice: warn,
  });
  const codes = createInterface({ input: process.stdin }).on("line", paste);
  process.once("SIGINT", abort);
  try {
    report(context, account, await done);
  } finally {
    process.off("SIGINT", abort);
    codes.close();
    if (stop.signal.aborted) process.exit(130);
  }
}

async function tokenLogin(context: Context, account: Account, file: string, options: LoginOptions): Promise<void> {
  if (options.tokenStdin) saveToken(file, await text(process.stdin));
  else if (canAsk()) {
    const { env, close } = signInEnv(account, { ...options, env: context.env, onNotice: warn });
    const claude = findClaude(context.load().config, context.env);
    const { failed } = await execa(claude, ["setup-token"], {
      env,
      extendEnv: false,
      cwd: account.folder,
      stdio: "inherit",
      reject: false,
    });
    close();
    if (failed) warn("`claude setup-token` did not finish. Paste a token that you already have, or press Ctrl-C.");
    saveToken(file, await hiddenInput("Paste the token (it stays hidden):", objectionToToken));
  } else {
    throw new Fault("`claude setup-token` needs a terminal", {
      call: true,
      next: `multi-clawd login ${account.id} --token-stdin`,
    });
  }
  // A token names nobody, so a new one may belong to another account with another quota.
  context.store.accounts.forget(account.id);
  context.store.facts.record(account.id, [{ kind: "sign-in", at: context.now() }]);
  print(plain(`The token for ${account.id} is in ${file}. To try it: multi-clawd doctor --probe ${account.id}`));
}

function explainRef({ id }: Account, ref: SecretRef): void {
  const where =
    ref.source === "env"
      ? `the gateway's environment variable ${ref.id}`
      : `the secret ${ref.id} of OpenClaw's ${ref.source} provider "${ref.provider}"`;
  print(plain(`${id} reads its token from ${where}, which multi-clawd does not write.`));
  print("  1. Run `claude setup-token`, and sign in to that account.\n  2. Store the token there.");
  print(`  3. Run \`openclaw secrets reload\`, then \`multi-clawd reset ${id}\`.`);
}

export async function logIn(context: Context, account: Account, options: LoginOptions): Promise<void> {
  const { login } = account;
  if (login.kind === "token-ref") explainRef(account, login.ref);
  else if (login.kind === "token-file") await tokenLogin(context, account, login.file, options);
  else await storedLogin(context, account, options);
}

/** One after another. A failure is shown and sets the exit code, and the rest go on. */
export async function logInEach(context: Context, accounts: readonly Account[], options: LoginOptions): Promise<void> {
  for (const [index, account] of accounts.entries()) {
    print(paint("bold", `\nSigning in ${account.id} (${index + 1} of ${accounts.length})`));
    await logIn(context, account, options).catch((error) => {
      if (!(error instanceof Fault)) throw error;
      printError(messageOf(error), error.next ?? `multi-clawd login ${account.id}`);
      process.exitCode = 1;
    });
  }
}
