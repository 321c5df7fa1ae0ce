// The real interactive `claude` under `multi-clawd run`, in tmux.
import type { StandInApi } from "./api/index.ts";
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
  await terminal.sees(new RegExp(`─\\n❯\\s${text.slice(0, 40).replace(/[^\w #/-]/g, "\\$&")}`));
}

export async function say(terminal: Terminal, text: string): Promise<void> {
  await draft(terminal, text);
  await terminal.press("Enter");
}

/** What makes the stand-in's model run a shell command. */
export const toolCall = (command: string, more: object = {}) => `[[Bash ${JSON.stringify({ command, ...more })}]]`;
