// Claude Code asks the terminal for unambiguous key codes, so one key has three spellings.

/** Matches Ctrl with a character, as a plain terminal, the kitty protocol and xterm's modifyOtherKeys send it. */
export function controlKey(character: string): RegExp {
  const code = character.toLowerCase().charCodeAt(0);
  const plain = `\\x${(code & 0x1f).toString(16).padStart(2, "0")}`;
  return new RegExp(`${plain}|\\x1b\\[${code};(?:5|69|133|197)(?::1)?u|\\x1b\\[27;5;${code}~`, "g");
}

const ESCAPE = "\\x1b";
/** Focus and mouse reports, and a terminal's replies to questions. None of them types anything. */
const REPORTS = new RegExp(
  `${ESCAPE}(?:\\[(?:[IO]|<(?:3[2-5]|6[4-7]);[\\d;]+[Mm]|[?>][\\d;]*\\$?[cunyR]|[\\d;]+t)|[P\\]_][^${ESCAPE}\\x07]*(?:${ESCAPE}\\\\|\\x07))`,
  "g",
);

export const holdsKeys = (input: string) => input.replace(REPORTS, "") !== "";

export const ALTERNATE = { on: "\x1b[?1049h", off: "\x1b[?1049l" };

const MODES_OFF = ["?1000l", "?1002l", "?1003l", "?1006l", "?1004l", "?2004l", "?2031l", "<u", ">4m", "?25h", "0m"];
/** Undoes what a full-screen program may have set: its mouse, paste, focus and key modes, cursor and colours. */
export const RESET_MODES = MODES_OFF.map((code) => `\x1b[${code}`).join("");
