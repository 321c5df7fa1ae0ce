import type { Account } from "../../schemas/config/checked.ts";
import type { SignInView } from "../../schemas/dashboard.ts";
import { Fault, messageOf } from "../../schemas/fault.ts";
import { describeIdentity } from "../accounts/identity.ts";
import type { SignIn, SignInOptions } from "../accounts/sign-in.ts";
import { duration } from "../pool/describe.ts";

export type StartSignIn = (
  account: Account,
  options: Pick<SignInOptions, "signal" | "onUrl" | "onNotice">,
) => Promise<SignIn>;

interface Entry {
  account: Account;
  view: SignInView;
  stop: AbortController;
  paste?: SignIn["paste"];
}

const isOpen = ({ view }: Entry) => view.state === "waiting" || view.state === "running";

/** Sign-ins, one at a time, so that it is always clear which account a browser window is for. */
export class SignIns {
  readonly #start: StartSignIn;
  readonly #now: () => number;
  readonly #limitMs: number;
  #entries: Entry[] = [];
  #last: Promise<void> = Promise.resolve();

  constructor(start: StartSignIn, now: () => number, limitMs = 5 * 60_000) {
    this.#start = start;
    this.#now = now;
    this.#limitMs = limitMs;
  }

  get views(): SignInView[] {
    return this.#entries.map(({ view }) => view);
  }

  add(accounts: readonly Account[]): void {
    if (!this.#entries.some(isOpen)) this.#entries = [];
    for (const account of accounts) {
      if (this.#entries.some((entry) => entry.account.id === account.id && isOpen(entry))) continue;
      const entry: Entry = { account, view: { account: account.id, state: "waiting" }, stop: new AbortController() };
      this.#entries = [...this.#entries.filter((old) => old.account.id !== account.id), entry];
      this.#last = this.#last.then(() => this.#run(entry));
    }
  }

  paste(code: string): void {
    const paste = this.#running?.paste;
    if (!paste) throw new Fault("No sign-in is waiting for a code");
    paste(code);
  }

  skip(): void {
    this.#running?.stop.abort();
  }

  /** Ends the sign-in under way and those waiting, and clears the list. */
  cancel(): Promise<void> {
    for (const { stop } of this.#entries.splice(0)) stop.abort();
    return this.#last;
  }

  get #running(): Entry | undefined {
    return this.#entries.find(({ view }) => view.state === "running");
  }

  async #run(entry: Entry): Promise<void> {
    const { account, stop } = entry;
    if (stop.signal.aborted) return;
    const limit = AbortSignal.timeout(this.#limitMs);
    const view: SignInView = { account: account.id, state: "running", endsAt: this.#now() + this.#limitMs };
    const end = (state: SignInView["state"], message?: string) => {
      entry.view = { account: account.id, state, message };
    };
    entry.view = view;
    try {
      const { done, paste } = await this.#start(account, {
        signal: AbortSignal.any([stop.signal, limit]),
        onUrl: (url) => Object.assign(view, { url }),
        onNotice: (message) => Object.assign(view, { message }),
      });
      entry.paste = paste;
      const { identity, driftedFrom } = await done;
      const who = identity ? `Signed in as ${describeIdentity(identity)}` : "Signed in";
      if (!driftedFrom) return end("done", `${who}.`);
      const fix = `Log in again, or run \`multi-clawd accept ${account.id}\`.`;
      end("failed", `${who}, but this account is ${describeIdentity(driftedFrom)}. ${fix}`);
    } catch (error) {
      if (stop.signal.aborted) end("cancelled");
      else end("failed", limit.aborted ? `Not finished within ${duration(this.#limitMs)}.` : messageOf(error));
    }
  }
}
