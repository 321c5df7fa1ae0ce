import type { Finding } from "../../../schemas/output/chain.ts";
import type { Verdict } from "./judge.ts";

/** A word of a command that the user will paste into a POSIX shell. */
export const shellWord = (text: string) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const intendCommand = (location: string) => `multi-clawd chain --intend ${shellWord(location)}`;

export function adviceFor({ link, wanted, sibling, kind }: Verdict): string {
  if (wanted) return `use ${wanted.raw}`;
  if (sibling) return `move ${sibling.raw} before it`;
  if (kind === "unknown-account") return "name the pool or an account that `multi-clawd list` shows";
  return `if that is meant, run \`${intendCommand(link.location)}\``;
}

export const findingOf = (
  { severity, kind, link, problem }: Verdict,
  source: Finding["source"],
  fix: string,
): Finding => ({ severity, kind, source, location: link.location, ref: link.raw, problem, fix, fixable: false });
