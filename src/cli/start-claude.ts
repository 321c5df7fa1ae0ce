import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Fault } from "../../schemas/fault.ts";
import { parseArguments } from "../claude/arguments.ts";
import { findClaude } from "../claude/executable.ts";
import { launchEnv } from "../claude/launch.ts";
import { type Child, relaySignals, startChild } from "../terminal/child.ts";
import { type Call, routeOf } from "../terminal/shell/route.ts";
import type { Tree } from "./commands.ts";
import type { Context } from "./context.ts";
import { warn } from "./print.ts";
import { clearAccount, pickerAt } from "./shell.ts";

/** `findClaude` passes over our launchers, but cannot know that somebody's own wrapper script leads back to one. */
const DEPTH = "MULTI_CLAWD_LAUNCHER_DEPTH";
const MAX_DEPTH = 5;

/** An IDE that takes a wrapper, rather than a path, names its own copy of Claude Code first. */
const isProgram = (word = "") => isAbsolute(word) && /[\\/]claude(\.exe)?$/.test(word) && existsSync(word);

export async function startClaude(context: Context, tree: Tree, call: Pick<Call, "mode" | "project" | "words">) {
  const { env } = context;
  const depth = Number(env[DEPTH]) || 0;
  if (depth >= MAX_DEPTH) {
    throw new Fault("The program taken for Claude Code leads back to the launcher", {
      next: "multi-clawd config set claudePath <path of the real claude>",
    });
  }
  env[DEPTH] = String(depth + 1);
  const words = [...call.words];
  if (isProgram(words[0])) env.MULTI_CLAWD_CLAUDE = words.shift();

  const { config } = context.load();
  const cwd = process.cwd();
  const route = routeOf(config, { ...call, words, env, cwd });
  if (route.kind === "run") {
    await (await tree("run")).parseAsync(["run", ...route.options, "--", ...words], { from: "user" });
    return;
  }

  let childEnv = env as Record<string, string>;
  if (route.kind !== "straight") {
    const picker = pickerAt(context, config, cwd, parseArguments(words));
    const { launch } = await clearAccount(picker, context.now(), route.kind === "account" ? route.account : undefined);
    if (route.kind === "best")
      warn(`The shell's account does not serve this directory, so claude uses ${launch.account.id}`);
    childEnv = launchEnv(env, launch);
  }
  const child: Child = startChild({ program: findClaude(config, env), args: words, env: childEnv, cwd }, "inherit");
  relaySignals(() => child);
  process.exitCode = await child.exited;
}
