// Our hooks and slash commands reach `claude` as a plugin for one launch, so that no settings file is edited.
import { join } from "node:path";
import { shellWord } from "../../../schemas/text.ts";
import type { RunFolder } from "../run-folder.ts";

/** This code runs from dist/chunks/. */
export const distFile = (name: string) => join(import.meta.dirname, "..", name);

/** A skill, unlike a command, can be typed without the plugin's prefix. The hook answers it before any request. */
const SKILLS = {
  switch: { hint: "[account]", description: "Move this conversation to another account" },
  pool: { hint: "[command]", description: "Show the accounts' usage, or run a multi-clawd command" },
};

const OPTIONS = {
  UserPromptSubmit: { timeout: 60 },
  Stop: { timeout: 5 },
  // It runs in the background, and wakes the model by exiting with 2. That retries a turn with no restart.
  StopFailure: { asyncRewake: true, timeout: 300, rewakeMessage: "multi-clawd:", rewakeSummary: "Trying again" },
};

/** Returns the value for `--plugin-dir`. */
export function writePlugin(folder: RunFolder): string {
  const call = { type: "command", command: process.execPath, args: [distFile("hook.js"), folder.socket, "hook"] };
  const hooks = Object.entries(OPTIONS).map(([event, options]) => [event, [{ hooks: [{ ...call, ...options }] }]]);
  folder.write("plugin/.claude-plugin/plugin.json", { name: "multi-clawd" });
  folder.write("plugin/hooks/hooks.json", { hooks: Object.fromEntries(hooks) });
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
