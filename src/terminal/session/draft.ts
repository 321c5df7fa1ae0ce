// A limit does not wait for the user to finish typing. Only a hooks module, which runs inside `claude`, can reach the
// prompt box. It is a plugin of its own, so that a `claude` which refuses modules still runs our other hooks.
import { join } from "node:path";
import type { RunFolder } from "../run-folder.ts";

const moduleFor = (file: string) => `
const file = ${JSON.stringify(file)};
export const register = (on) => {
  on("session.start", async ($, e, next) => {
    const result = await next(e);
    try {
      const text = await $.fs.read(file);
      if (text) await $.prompt.fill({ text, mode: "append" });
    } catch {}
    return result;
  });
  on("classic.StopFailure", async ($, e, next) => {
    try {
      await $.fs.write(file, (await $.prompt.read()).text);
    } catch {}
    return next(e);
  });
};
`;

/** Returns the file that holds a draft. */
export const forgetDraft = (folder: RunFolder) => folder.write("draft.txt", "");

/** A plugin that takes what the prompt box held at a refusal to the next `claude`. Returns the value for `--plugin-dir`. */
export function writeDraftPlugin(folder: RunFolder): string {
  folder.write("draft/.claude-plugin/plugin.json", { name: "multi-clawd-draft" });
  folder.write("draft/hooks/hooks.json", { modules: ["./draft.js"] });
  folder.write("draft/hooks/draft.js", moduleFor(forgetDraft(folder)));
  return join(folder.dir, "draft");
}
