// The real interactive `claude` under `multi-clawd run`, in tmux.
import type { StandInApi } from "./api/index.ts";
import { descendantsOf } from "./processes.ts";
import type { Terminal } from "./tmux.ts";

/** The requests of turns whose history holds a #word. Claude Code's requests for a title carry no tools. */
export const turnsWith = (api: StandInApi, tag: string) =>
  api.requests.filter(({ tags, body }) => tags.includes(tag) && body.tools?.length > 0);

/** The same as `account:status`, for those in which the word is the latest. */
export const trailOf = (api: StandInApi, tag: string) =>
  turnsWith(api, tag)
    .filter(({ tags }) => tags.at(-1) === tag)
    .map(({ account, status }) => `${account}:${status}`);

/** Waits for the status line of a session on this account. */
export const isOn = (terminal: Terminal, account: string) =>
  terminal.sees(new RegExp(`^ +(\\w+/)?${account} · .*\\$\\d`, "m"));

/** Types into Claude Code's prompt box. Keys that arrive together would count as a paste, Enter included. */
export async function draft(terminal: Terminal, text: string): Promise<void> {
  await terminal.type(text);
  await terminal.sees(
    new RegExp(
      `─\\n❯\\s${text
        .split(" {")[0]
        .slice(0, 40)
        .replace(/[^\w #/-]/g, "\\$&")}`,
    ),
  );
}

export async function say(terminal: Terminal, text: string): Promise<void> {
  await draft(terminal, text);
  await terminal.press("Enter");
}

/** What makes the stand-in's model run a shell command. */
export const toolCall = (command: string, more: object = {}) => `[[Bash ${JSON.stringify({ command, ...more })}]]`;

/** Says something, and waits until the turn that ends in this answer is over. */
export async function converse(terminal: Terminal, text: string, answer: string): Promise<void> {
  await say(terminal, text);
  await isAnswered(terminal, answer);
}

export const isAnswered = (terminal: Terminal, answer: string) =>
  terminal.sees(new RegExp(`● ${answer}\\n+✻ \\S+ for \\d`));

/** The `claude` that a `multi-clawd run` has running. */
export const claudeOf = async (terminal: Terminal) =>
  descendantsOf(await terminal.pid()).find(({ command }) => command.includes("--plugin-dir"))!;

/** Runs before each turn's request, but not before the one with which a starting `claude` reads its quota. */
export function beforeTurns(api: StandInApi, action: NonNullable<StandInApi["onRequest"]>): void {
  api.onRequest = (request) => request.body.tools?.length > 0 && action(request);
}

/** Holds every turn's request until the returned function is called. */
export function holdTurns(api: StandInApi): () => void {
  const { promise, resolve } = Promise.withResolvers<void>();
  beforeTurns(api, () => promise);
  return resolve;
}

/** Lets an account look healthy until it is next asked for a turn. */
export const exhaustAtTurn = (api: StandInApi, id: string, claim?: "seven_day_opus") =>
  beforeTurns(api, ({ account }) => void (account === id && api.account(id).exhaust(claim)));
