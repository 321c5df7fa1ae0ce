import type { Tail } from "../claude/tail.ts";

/** Carries a turn on from the transcript. The host's transport must send some prompt, and the user's must not repeat. */
export const CONTINUATION =
  "Your turn was cut off, and any usage limit named above no longer applies. Carry on from exactly where you stopped. " +
  "The tool calls above have already run, so do not repeat them, but resume any subagent that was stopped. " +
  "Do not mention this message.";

const RETRY_MARK = "[Retry after the previous model attempt failed or timed out]\n\n";
const PRELUDE = "## Prior session context (from claude-cli)";

/** On a fallback the host may put a digest of the history before the prompt. A resumed session has the real thing. */
export function withoutPrelude(prompt: string): string {
  const [start, end] = [prompt.indexOf(PRELUDE), prompt.indexOf(RETRY_MARK)];
  return start >= 0 && end > start ? prompt.slice(0, start) + prompt.slice(end) : prompt;
}

/** A prompt's paragraphs, less the host's time stamps and the paths of the attachments that it staged for one attempt. */
const paragraphsOf = (prompt: string) =>
  prompt
    .replace(/^\[[^\]\n]*\d\d:\d\d[^\]\n]*\] |^@(\/|[A-Z]:\\).*/gm, "")
    .split("\n\n")
    .flatMap((paragraph) => paragraph.trim() || []);

/**
 * Whether the host is trying the turn that a transcript left unfinished. A turn that the user has spoken after is over.
 * Only the end of the prompt is compared, because the host puts notes of its own before it, and other ones each attempt.
 */
export function isRetryOf(prompt: string, { refused, rest }: Tail): boolean {
  if (rest.kind !== "interrupted" || refused.some(({ text }) => text !== CONTINUATION)) return false;
  return paragraphsOf(rest.prompt).includes(paragraphsOf(prompt).at(-1) ?? "");
}
