// Enough of `claude`'s command line to start it again with the same flags and without the prompt.

/** A flag with its values, or a word that stands alone, which has no `flag`. `words` is how it was typed. */
export interface Argument {
  flag?: string;
  values: string[];
  words: string[];
}

const names = (text: string) => new Set(text.trim().split(/\s+/));

/** Any flag that is in neither set takes the next word, unless that is a flag too. */
const TAKES_NOTHING = names(`
  --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background --bare --bg --brief
  --chrome --continue --dangerously-skip-permissions --desktop --disable-slash-commands
  --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --help --ide --include-hook-events
  --include-partial-messages --init --init-only --maintenance --no-chrome --no-session-persistence --print
  --replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux --verbose --version`);
const TAKES_MANY = names(`
  --add-dir --allowed-tools --allowedTools --betas --channels --disallowed-tools --disallowedTools --file --mcp-config
  --tools`);
/** Free text, which may well begin with a dash. */
const TAKES_TEXT = names("--append-system-prompt --system-prompt --name");

const SHORT: Record<string, string> = {
  c: "--continue",
  d: "--debug",
  h: "--help",
  n: "--name",
  p: "--print",
  r: "--resume",
  v: "--version",
  w: "--worktree",
};

/** First words with which `claude` starts no session. */
const SUBCOMMANDS = names(`
  accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin plugins purge
  remote-control respawn rm setup-token stop ultrareview update upgrade`);

/** Flags with which `claude` starts no session, or starts it somewhere else. */
const ELSEWHERE = ["--help", "--version", "--bg", "--background", "--cloud", "--desktop", "--environment", "--tmux"];

/** Flags that choose or create the conversation, and so belong to the first launch only. */
export const OPENING_FLAGS = [
  ...["--continue", "--resume", "--session-id", "--fork-session", "--from-pr", "--teleport", "--worktree"],
  ...["--resume-session-at", "--prefill", "--file", "--name", "--init", "--maintenance"],
];

const isFlag = (word: string) => /^-./.test(word);

/** `-pc` is `-p -c`, and `-rname` is `--resume=name`. */
function unbundle(word: string): string[] {
  const [, letter = "", rest] = /^-([a-z])(.+)$/s.exec(word) ?? [];
  const flag = SHORT[letter];
  if (!flag) return [word];
  return TAKES_NOTHING.has(flag) ? [`-${letter}`, `-${rest}`] : [`${flag}=${rest}`];
}

function valueCount(flag: string, following: readonly string[]): number {
  if (TAKES_NOTHING.has(flag)) return 0;
  if (TAKES_TEXT.has(flag)) return 1;
  const next = following.findIndex(isFlag);
  const free = next < 0 ? following.length : next;
  return TAKES_MANY.has(flag) ? free : Math.min(free, 1);
}

/** `expand` may replace a word that is no flag's value. What it returns is not expanded again. */
export function parseArguments(words: readonly string[], expand?: (word: string) => string[] | undefined): Argument[] {
  const parsed: Argument[] = [];
  const rest = [...words];
  let unexpanded = rest.length;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") return [...parsed, ...rest.map((value) => ({ values: [value], words: [value] }))];
    const alias = rest.length < unexpanded ? expand?.(word) : undefined;
    const parts = alias ?? unbundle(word);
    unexpanded = Math.min(unexpanded, rest.length);
    if (alias || parts[0] !== word) rest.unshift(...parts);
    else if (!isFlag(word)) parsed.push({ values: [word], words: [word] });
    else {
      const [, name = word, joined] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
      const flag = SHORT[name.slice(1)] ?? name;
      const taken = joined === undefined ? rest.splice(0, valueCount(flag, rest)) : [];
      parsed.push({ flag, values: joined === undefined ? taken : [joined], words: [word, ...taken] });
    }
  }
  return parsed;
}

export const hasFlag = (args: readonly Argument[], ...flags: string[]) =>
  args.some(({ flag }) => flag !== undefined && flags.includes(flag));

export const flagValue = (args: readonly Argument[], flag: string) =>
  args.findLast((each) => each.flag === flag)?.values[0];

export const withoutFlags = (args: readonly Argument[], ...flags: string[]) =>
  args.filter((each) => !hasFlag([each], ...flags));

/** With the flag set to this value alone. An undefined value changes nothing. */
export const withFlag = (args: readonly Argument[], flag: string, value: string | undefined): Argument[] =>
  value === undefined ? [...args] : [...withoutFlags(args, flag), { flag, values: [value], words: [flag, value] }];

export const startsSession = (args: readonly Argument[]) =>
  !hasFlag(args, ...ELSEWHERE) && !SUBCOMMANDS.has(args.find(({ flag }) => !flag)?.words[0] ?? "");

/** The command line of a session. The prompt goes last, after `--`, so that no flag can take it for a value. */
export function wordsOf(args: readonly Argument[]): string[] {
  const alone = args.flatMap(({ flag, words }) => (flag ? [] : words));
  return [...args.flatMap(({ flag, words }) => (flag ? words : [])), ...(alone.length > 0 ? ["--", ...alone] : [])];
}

const ADDS_UP = new Set([...TAKES_MANY, "--plugin-dir", "--plugin-url"]);
const BYPASS = "--dangerously-skip-permissions";
const PERMISSION_FLAGS = ["--permission-mode", BYPASS];

/** What was typed, after the defaults that it does not replace. */
export function withDefaults(typed: readonly Argument[], defaults: readonly Argument[]): Argument[] {
  const isReplaced = ({ flag = "" }: Argument) =>
    !ADDS_UP.has(flag) && hasFlag(typed, ...(PERMISSION_FLAGS.includes(flag) ? PERMISSION_FLAGS : [flag]));
  return [...defaults.filter((each) => !isReplaced(each)), ...typed];
}

/** With the permission mode that a conversation has reached. Bypass stays on offer, but is no longer forced. */
export function withPermissionMode(args: readonly Argument[], mode: string | undefined): Argument[] {
  if (mode === undefined) return [...args];
  const bypass = hasFlag(args, BYPASS) || flagValue(args, "--permission-mode") === "bypassPermissions";
  const offer = bypass ? parseArguments(["--allow-dangerously-skip-permissions"]) : [];
  return withFlag([...withoutFlags(args, ...PERMISSION_FLAGS), ...offer], "--permission-mode", mode);
}
