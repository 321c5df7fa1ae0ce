import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { parseObject } from "../../schemas/json.ts";
import { findInstalledPlugin } from "../config/host-stores/installed-plugin.ts";
import { HostReader } from "../config/host-stores/reader.ts";
import type { Paths } from "../config/paths.ts";

/** A copy of this package on disk. */
export interface Copy {
  root: string;
  version: string;
  /** Tells two builds of one version apart. The plugin's entry names every chunk that it uses by its hash. */
  build: string;
}

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

const aboutAt = (root: string) => parseObject(textOf(join(root, "package.json")));

function copyAt(root: string): Copy {
  const parts = ["dist/plugin/index.js", "openclaw.plugin.json"].map((name) => textOf(join(root, name)));
  const build = createHash("sha256").update(parts.join()).digest("hex");
  return { root, version: String(aboutAt(root)?.version), build };
}

/** The package that this command runs from. */
export function ownCopy(): Copy {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder)) {
    if (aboutAt(folder)?.name === PLUGIN_ID) return copyAt(folder);
  }
  throw new Error(`${import.meta.dirname} is not inside the multi-clawd package`);
}

/** The copy that the host loads. */
export function pluginCopy(hostConfig: unknown, paths: Paths): (Copy & { isLinked: boolean }) | undefined {
  const found = findInstalledPlugin(new HostReader(), hostConfig, paths);
  return found && { ...copyAt(found.folder), isLinked: found.isLinked };
}

export const isSameBuild = (one: Copy | undefined, other: Copy) =>
  one?.version === other.version && one.build === other.build;

const PLUGIN_FILES = [
  "openclaw.plugin.json",
  "LICENSE",
  "dist/plugin",
  "dist/prebuilds",
  "dist/THIRD-PARTY-LICENSES.txt",
];

/** Makes a package of the plugin without the command. The host copies all that it is given at each of its many loads. */
export function stagePlugin(root: string, folder: string): string {
  for (const name of PLUGIN_FILES) cpSync(join(root, name), join(folder, name), { recursive: true });
  const { name, version, description, license, type, openclaw } = aboutAt(root) ?? {};
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, description, license, type, openclaw }));
  return folder;
}
