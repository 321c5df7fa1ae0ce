import parseWords from "string-argv";
import { plain } from "../../../schemas/text.ts";
import type { Surroundings } from "../picker.ts";
import { distFile } from "./plugin.ts";

/** The commands that need no terminal of their own. */
const IN_PLACE = [
  ...["list", "status", "explain", "history", "usage", "refresh", "sessions"],
  ...["accept", "enable", "disable", "reorder", "reset", "rename", "remove", "config", "project"],
];
const TIMEOUT_MS = 50_000;
/** Claude Code cuts a hook's text at 10,000 characters. */
const MAX_OUTPUT = 9000;
/** The columns that Claude Code keeps free beside that text. */
const MARGIN = 10;

/** `/switch work` and `/multi-clawd:switch work` both give `switch` and its words. */
export function slashCommandIn(prompt: string): { name: "switch" | "pool"; words: string[] } | undefined {
  const [, name, rest = ""] = /^\s*\/(?:multi-clawd:)?(switch|pool)(?:\s+(.*))?$/s.exec(prompt) ?? [];
  return name === "switch" || name === "pool" ? { name, words: parseWords(rest.slice(0, 4096)) } : undefined;
}

/** Runs a command of the CLI, with no shell, and gives what it printed. */
export async function runPoolCommand(words: readonly string[], { env, cwd }: Surroundings, columns: number) {
  const [name = "list", ...rest] = words;
  if (!IN_PLACE.includes(name)) {
    return `/pool runs ${IN_PLACE.join(", ")}.\nFor other commands, run multi-clawd in a terminal.`;
  }
  const { runProcess } = await import("../../claude/run-process.ts");
  const args = name === "refresh" ? ["usage", "--refresh", ...rest] : [name, ...rest];
  const { FORCE_COLOR: _forced, ...inherited } = env as Record<string, string>;
  const { code, stdout, stderr } = await runProcess([process.execPath, distFile("multi-clawd.js"), ...args], {
    env: { ...inherited, NO_COLOR: "1", COLUMNS: String(columns - MARGIN) },
    cwd,
    timeoutMs: TIMEOUT_MS,
  });
  const output = [stdout, stderr, code === null && `multi-clawd ${name} did not finish.`].filter(Boolean).join("\n");
  const cut = output.length > MAX_OUTPUT ? `${output.slice(0, MAX_OUTPUT)}\n…` : output;
  return cut.split("\n").map(plain).join("\n") || "Done.";
}
