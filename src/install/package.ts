import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { asList, asText, dig, parseObject } from "../../schemas/json.ts";
import { expandPath, type Paths } from "../config/paths.ts";

/** A copy of this package on disk. */
export interface Copy {
  root: string;
  version: string;
  /** Tells two builds of one version apart. The plugin's entry names every chunk that it uses by its hash. */
  build: string;
}

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

export function copyAt(root: string): Copy | undefined {
  const about = parseObject(textOf(join(root, "package.json")));
  if (about?.name !== PLUGIN_ID) return undefined;
  const parts = ["dist/plugin.js", "openclaw.plugin.json"].map((name) => textOf(join(root, name)));
  return { root, version: String(about.version), build: createHash("sha256").update(parts.join()).digest("hex") };
}

/** The package that this command runs from. */
export function ownCopy(): Copy {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder)) {
    const copy = copyAt(folder);
    if (copy) return copy;
  }
  throw new Error(`${import.meta.dirname} is not inside the multi-clawd package`);
}

/** The copy that the host loads: a linked one under `plugins.load.paths`, or else the one that it installed. */
export function pluginCopy(hostConfig: unknown, paths: Paths): (Copy & { isLinked: boolean }) | undefined {
  const linked = asList(dig(hostConfig, "plugins", "load", "paths")).flatMap((path) =>
    asText(path) ? (copyAt(expandPath(String(path), paths.home, paths.openclawDir)) ?? []) : [],
  )[0];
  const copy = linked ?? copyAt(join(paths.openclawDir, "extensions", PLUGIN_ID));
  return copy && { ...copy, isLinked: linked !== undefined };
}

export const isSameBuild = (one: Copy | undefined, other: Copy) =>
  one?.version === other.version && one.build === other.build;
