// Our hooks and slash commands reach `claude` as a plugin for one launch, so that no settings file is edited.
import { join, sep } from "node:path";
import { shellWord } from "../../../schemas/text.ts";
import type { RunFolder } from "../run-folder.ts";

/** This code runs from dist/chunks/. */
export const distFile = (name: string) => join(import.meta.dirname, "..", name);

/** A skill, unlike a command, can be typed without the plugin's prefix. The hook answers it before any request. */
const SKILLS = {
  switch: { hint: "[account]", description: "Move this conversation to another account" },
  pool: { hint: "[command]", description: "Show the accounts' usage, or run a multi-clawd command" },
};

const BELL = "multi-clawd-bell";

/** Makes `claude` call our hook, which can then start a turn. Returns the file whose change does that. */
export const ringBell = (folder: RunFolder) => folder.write(BELL, String(Math.random()));

const callOf = ({ socket }: RunFolder) => ({
  type: "command",
  command: process.execPath,
  args: [distFile("hook.js"), socket, "hook"],
});

/**
 * The bell's hook runs in the background and wakes the model by exiting with 2, which retries a turn with no restart. A
 * StopFailure hook could too, but would be running at every limit, and slow the exit. It goes in `--settings`, since
 * Claude Code watches no file for a plugin.
 */
export function bellSettings(folder: RunFolder) {
  const wake = { ...callOf(folder), asyncRewake: true, rewakeMessage: "multi-clawd:", rewakeSummary: "Trying again" };
  // The path says what to watch, and the bare name which changes count.
  return { hooks: { FileChanged: [{ matcher: `${ringBell(folder).replaceAll(sep, "/")}|${BELL}`, hooks: [wake] }] } };
}

/** Returns the value for `--plugin-dir`. */
export function writePlugin(folder: RunFolder): string {
  const within = (timeout: number) => [{ hooks: [{ ...callOf(folder), timeout }] }];
  const hooks = { UserPromptSubmit: within(60), Stop: within(5) };
  folder.write("plugin/.claude-plugin/plugin.json", { name: "multi-clawd" });
  folder.write("plugin/hooks/hooks.json", { hooks });
  for (const [name, { hint, description }] of Object.entries(SKILLS)) {
    const head = [
      `name: ${name}`,
      `description: ${description}`,
      `argument-hint: "${hint}"`,
      "disable-model-invocation: true",
    ];
    const body = `Tell the user that /${name} needs hooks, and that \`multi-clawd\` does the same in another terminal.`;
    folder.write(`plugin/skills/${name}/SKILL.md`, ["---", ...head, "---", body].join("\n"));
  }
  return join(folder.dir, "plugin");
}

export const statusLineCommand = ({ socket }: RunFolder) =>
  [process.execPath, distFile("hook.js"), socket, "status-line"].map(shellWord).join(" ");
