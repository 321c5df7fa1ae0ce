import { mkdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import type { Account } from "../../schemas/config/checked.ts";
import { Fault } from "../../schemas/fault.ts";
import { usesToken } from "../claude/files.ts";
import { launchEnv } from "../claude/launch.ts";
import type { Store } from "../pool/store/index.ts";
import { type Browser, openPrivately, relayBrowser } from "./browser.ts";
import { identityStanding, type Standing } from "./identity.ts";

const TIME_LIMIT_MS = 15 * 60_000;

export interface SignInOptions {
  claude: string;
  env: NodeJS.ProcessEnv;
  store: Store;
  now: () => number;
  browser: Browser;
  /** The hint for the sign-in page; by default the pinned identity's. */
  email?: string;
  sso?: boolean;
  signal?: AbortSignal;
  /** The address for any browser on any machine. It ends in a code for `paste`. */
  onUrl: (url: string) => void;
  /** What the user should know, such as that a pasted code was incomplete. */
  onNotice?: (text: string) => void;
}

export interface SignIn {
  /** Rejects with a Fault when the sign-in fails, is aborted or runs out of time. */
  done: Promise<Standing>;
  paste: (code: string) => void;
}

/** The environment for one of Claude Code's sign-in flows, with its browser chosen. Call `close` afterwards. */
export function signInEnv(account: Account, options: Pick<SignInOptions, "env" | "browser" | "onNotice">) {
  mkdirSync(account.folder, { recursive: true, mode: 0o700 });
  const env = launchEnv(options.env, { account });
  const show = async (url: string) => {
    if (options.browser !== "private" || (await openPrivately(url, env))) return;
    options.onNotice?.("No private window could be opened here, so open the address in one yourself.");
  };
  const relay = options.browser === "normal" ? undefined : relayBrowser(show);
  return { env: relay ? { ...env, BROWSER: relay.command } : env, show, close: () => relay?.close() };
}

/** Claude Code's own sign-in for a stored login. It needs no terminal, and no token passes through us. */
export async function startSignIn(account: Account, options: SignInOptions): Promise<SignIn> {
  const { claude, store, now, signal, onUrl, onNotice } = options;
  if (usesToken(account)) {
    throw new Fault(`${account.id} uses a setup token, which takes a terminal`, {
      next: `multi-clawd login ${account.id}`,
    });
  }
  // A login that is already there is pinned first, so that replacing it with someone else's is noticed.
  const before = await identityStanding(store, account, now());
  const email = options.email ?? (before.driftedFrom ?? before.identity)?.email;
  const { env, show, close } = signInEnv(account, options);
  const args = ["auth", "login", ...(email ? [`--email=${email}`] : []), ...(options.sso ? ["--sso"] : [])];
  const limits = { cancelSignal: signal, timeout: TIME_LIMIT_MS };
  const child = execa(claude, args, { env, extendEnv: false, cwd: account.folder, reject: false, ...limits });

  const lines = (input: NodeJS.ReadableStream, onLine: (line: string) => void) =>
    createInterface({ input }).on("line", (line) => onLine(stripVTControlCharacters(line).trim()));
  lines(child.stdout, (line) => {
    const url = /https:\/\/\S+\/oauth\/\S+/.exec(line)?.[0];
    if (url) onUrl(url);
    if (url && process.platform === "win32") void show(url);
  });
  lines(child.stderr, (line) => line && onNotice?.(line));

  const finish = async () => {
    const { failed, isCanceled, timedOut, stderr, exitCode } = await child;
    close();
    if (failed) {
      const said = stderr.trim().split("\n").at(-1) || `claude exited with ${exitCode}`;
      const cause = isCanceled ? "it was cancelled" : timedOut ? "it ran out of time" : said;
      throw new Fault(`${account.id} was not signed in: ${cause}`, { next: `multi-clawd login ${account.id}` });
    }
    store.facts.record(account.id, [{ kind: "sign-in", at: now() }]);
    return identityStanding(store, account, now());
  };
  return { done: finish(), paste: (code) => void child.stdin.write(`${code.replace(/\s/g, "")}\n`) };
}
