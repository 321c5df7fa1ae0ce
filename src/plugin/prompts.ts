/** Carries a turn on from the transcript. The host's transport must send some prompt, and the user's must not repeat. */
export const CONTINUATION =
  "Your turn was cut off. Carry on from exactly where you stopped. The tool calls above have already run, so do not repeat them, and do not mention this message.";

const RETRY_MARK = "[Retry after the previous model attempt failed or timed out]\n\n";
const PRELUDE = "## Prior session context (from claude-cli)";

/** On a fallback the host may put a digest of the history before the prompt. A resumed session has the real thing. */
export function withoutPrelude(prompt: string): string {
  const [start, end] = [prompt.indexOf(PRELUDE), prompt.indexOf(RETRY_MARK)];
  return start >= 0 && end > start ? prompt.slice(0, start) + prompt.slice(end) : prompt;
}

/** Whether the host is trying an earlier prompt again, give or take its own stamps and staged attachments. */
export function isRetryOf(prompt: string, earlier: string): boolean {
  const body = prompt.split(RETRY_MARK).at(-1) ?? "";
  const [firstLines = ""] = body.replace(/^\[[^\]\n]*\d\d:\d\d[^\]\n]*\] /, "").split("\n\n@", 1);
  return earlier.includes(firstLines.trim());
}
