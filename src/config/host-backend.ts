// The one touch of OpenClaw's private files: its own Claude backend, to which ours delegate.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Fault, messageOf } from "../../schemas/fault.ts";
import type { Backend, BackendOptions, ThinkingPolicy } from "../../schemas/host-backend.ts";
import { dig, parseObject } from "../../schemas/json.ts";

export interface HostBackend {
  build: (options: BackendOptions) => Backend;
  thinkingProfile: ThinkingPolicy;
}

function lacking(backend: Backend): string | undefined {
  const parts = {
    prepareExecution: typeof backend.prepareExecution === "function",
    resolveExecutionArgs: typeof backend.resolveExecutionArgs === "function",
    "config.clearEnv": Array.isArray(backend.config?.clearEnv),
    "config.resumeArgs": backend.config?.resumeArgs?.includes("--resume"),
  };
  return Object.entries(parts).find(([, isThere]) => !isThere)?.[0];
}

/**
 * `sdkCore` is the path or file URL of `openclaw/plugin-sdk/core`. A `require` made from there reuses the modules that
 * the host has loaded; one made from the plugin's own path would load them all again, which takes many seconds.
 */
export function loadHostBackend(sdkCore: string): HostBackend {
  const load = createRequire(sdkCore);
  try {
    const build = load("../extensions/anthropic/cli-backend.js").buildAnthropicCliBackend;
    const { resolveThinkingProfile } = load("../extensions/anthropic/provider-policy-api.js");
    const missing = typeof resolveThinkingProfile === "function" ? lacking(build({})) : "resolveThinkingProfile";
    if (missing) throw new Error(`it has no ${missing}`);
    return { build, thinkingProfile: resolveThinkingProfile };
  } catch (error) {
    const version = dig(parseObject(readFileSync(load.resolve("../../package.json"), "utf8")), "version");
    const cause = messageOf(error).split("\n")[0];
    throw new Fault(`multi-clawd cannot use the Claude backend of OpenClaw ${version}: ${cause}`, {
      next: "multi-clawd update",
      cause: error,
    });
  }
}
