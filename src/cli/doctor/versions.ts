import about from "../../../package.json" with { type: "json" };
import { PLUGIN_ID } from "../../../schemas/config/index.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { Result } from "../../../schemas/output/doctor.ts";
import { isOlder } from "../../../schemas/text.ts";
import { findClaude } from "../../claude/executable.ts";
import { findHost } from "../../config/host-package.ts";
import { findInstalledPlugin } from "../../config/host-stores/installed-plugin.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { isForTerminalOnly, needsPlugin } from "../../config/plugin-use.ts";
import { type Check, fail, info, ok, type Scene, warn } from "./check.ts";
import { pluginSwitch } from "./host.ts";
import { ask, complaintOf } from "./programs.ts";

const versionIn = (text: string) => /\d+\.\d+\.\d+/.exec(text)?.[0];

function nodeResult(): Result {
  const { node } = process.versions;
  return isOlder(node, versionIn(about.engines.node) ?? "")
    ? fail(`Node ${node} is too old: multi-clawd needs ${about.engines.node}`, "install a newer Node")
    : ok(`Node ${node}`);
}

async function claudeResult(scene: Scene): Promise<Result> {
  try {
    const claude = findClaude(scene.config, scene.env);
    const answer = await ask(scene, [claude, "--version"]);
    const version = answer.code === 0 && versionIn(answer.stdout);
    if (version) return ok(`Claude Code ${version} at ${claude}`);
    return fail(`${claude} does not run: ${complaintOf(answer)}`, "install Claude Code again");
  } catch (error) {
    if (error instanceof Fault) return fail(error.message, error.next);
    throw error;
  }
}

async function hostResult(scene: Scene, host: string | undefined): Promise<Result> {
  if (!host && needsPlugin(scene)) return warn("OpenClaw is not on PATH, so it is not checked", "add it to PATH");
  if (!host) return info("OpenClaw is not on PATH; the accounts serve the terminal only");
  const answer = await ask(scene, [host, "--version"]);
  const version = answer.code === 0 && versionIn(answer.stdout);
  const oldest = about.openclaw.compat.minGatewayVersion;
  if (!version) return fail(`${host} does not run: ${complaintOf(answer)}`, "install OpenClaw again");
  return isOlder(version, oldest)
    ? fail(`OpenClaw ${version} is too old: the plugin needs ${oldest} or later`, "openclaw update")
    : ok(`OpenClaw ${version} at ${host}`);
}

function pluginResults(scene: Scene, host: string | undefined): Result[] {
  const plugin = findInstalledPlugin(new HostReader(), scene.hostConfig, scene.paths);
  if (!plugin && isForTerminalOnly(scene, scene.paths)) {
    return host ? [info("The accounts serve the terminal only; `multi-clawd setup --openclaw` connects OpenClaw")] : [];
  }
  const isNeeded = needsPlugin(scene);
  const report = isNeeded ? fail : warn;
  if (!plugin) return host || isNeeded ? [report("The plugin is not installed in OpenClaw", "multi-clawd setup")] : [];
  const off = pluginSwitch(scene);
  const name = `Plugin ${plugin.version ?? "of no known version"} at ${plugin.folder}`;
  return [
    plugin.version === about.version ? ok(name) : warn(`${name} differs from the CLI`, "multi-clawd update"),
    ...(off ? [report(`The plugin is switched off by ${off}`, `openclaw plugins enable ${PLUGIN_ID}`)] : []),
  ];
}

export const versionsCheck: Check = {
  id: "versions",
  title: "Versions",
  async run(scene) {
    const host = findHost(scene.env)?.command;
    const programs = await Promise.all([claudeResult(scene), hostResult(scene, host)]);
    return [nodeResult(), ok(`CLI ${about.version}`), ...programs, ...pluginResults(scene, host)];
  },
};
