// A hooks module, which runs inside `claude`. Only it can reach the prompt box, and it hears of a refusal a tenth of a
// second before the transcript does. It is a plugin of its own, so that a `claude` which refuses modules still runs our
// other hooks.
import { readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseObject } from "../../../schemas/json.ts";
import type { Fact } from "../../pool/evidence.ts";
import type { RunFolder } from "../run-folder.ts";
import { ringBell } from "./plugin.ts";
import { readingsIn } from "./status-line.ts";

/** Holds the windows at the last 429, in the form that a status line gets them. */
const USAGE = "usage.json";
/** Holds the answer to the last bell: whether anything is typed. */
const BOX = "box.txt";
/** Claude Code hears the bell only once its file has been still for half a second, and not at all while it starts. */
const [RINGS, LOOKS_PER_RING, LOOK_MS] = [3, 30, 50];

const moduleFor = (files: { draft: string; usage: string; box: string }) => `
const { draft, usage, box } = ${JSON.stringify(files)};
export const register = (on) => {
  on("session.start", async ($, e, next) => {
    const result = await next(e);
    try {
      const text = await $.fs.read(draft);
      if (text) await $.prompt.fill({ text, mode: "append" });
    } catch {}
    return result;
  });
  on("classic.StopFailure", async ($, e, next) => {
    try {
      await $.fs.write(draft, (await $.prompt.read()).text);
    } catch {}
    const result = await next(e);
    try {
      if (e.error !== "rate_limit" || e.agent_id) return result;
      const rate_limits = {};
      for (const { kind, percentUsed, resetsAt } of (await $.session.usage()).rateLimits)
        rate_limits[kind] = { used_percentage: percentUsed, resets_at: Date.parse(resetsAt) / 1000 };
      await $.fs.write(usage, JSON.stringify({ rate_limits }));
    } catch {}
    return result;
  });
  on("classic.FileChanged", async ($, e, next) => {
    try {
      await $.fs.write(box, (await $.prompt.read()).text ? "typed" : "empty");
    } catch {}
    return next(e);
  });
};
`;

/** The module takes what the prompt box held at a refusal to the next `claude`. Returns the file that holds it. */
export const forgetDraft = (folder: RunFolder) => folder.write("draft.txt", "");

/** Returns the value for `--plugin-dir`. */
export function writeMod(folder: RunFolder): string {
  folder.write("mod/.claude-plugin/plugin.json", { name: "multi-clawd-mod" });
  // Where this could be a folder, `claude` would fill it with type declarations, for 60 ms of each launch.
  folder.write("mod/.claude-plugin/types", "");
  folder.write("mod/hooks/hooks.json", { modules: ["./mod.js"] });
  const files = { draft: forgetDraft(folder), usage: folder.write(USAGE, ""), box: join(folder.dir, BOX) };
  folder.write("mod/hooks/mod.js", moduleFor(files));
  return join(folder.dir, "mod");
}

/** Asks the running `claude` whether its prompt box is empty. Undefined when it does not say. */
export async function isBoxEmpty(folder: RunFolder): Promise<boolean | undefined> {
  const box = folder.write(BOX, "");
  for (let look = 0; look < RINGS * LOOKS_PER_RING; look++) {
    if (look % LOOKS_PER_RING === 0) ringBell(folder);
    await sleep(LOOK_MS, undefined, { ref: false });
    const answer = readFileSync(box, "utf8");
    if (answer) return answer === "empty";
  }
  return undefined;
}

/** Gives the account's windows whenever a turn ends in a 429. Returns a function that stops it. */
export function watchRefusals(folder: RunFolder, now: () => number, onRefusal: (readings: Fact[]) => void): () => void {
  const file = join(folder.dir, USAGE);
  const read = () => {
    try {
      const usage = parseObject(readFileSync(file, "utf8"));
      if (usage) onRefusal(readingsIn(usage, now()));
    } catch {}
  };
  try {
    const watcher = watch(folder.dir, { persistent: false }, (_, name) => name === USAGE && read());
    watcher.on("error", () => {});
    return () => watcher.close();
  } catch {
    // Out of watches. The transcript tells the same, a little later.
    return () => {};
  }
}
