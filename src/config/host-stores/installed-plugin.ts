import { join } from "node:path";
import { PLUGIN_ID } from "../../../schemas/config/index.ts";
import { asList, asText, dig } from "../../../schemas/json.ts";
import { expandPath, type Paths } from "../paths.ts";
import { stateDatabase } from "./places.ts";
import type { HostReader } from "./reader.ts";

const INSTALL_PATH = `SELECT json_extract(value_json, '$.index.installRecords."${PLUGIN_ID}".installPath')
  FROM config_machine_state WHERE state_key = 'plugins.installedIndex'`;

/** The copy of this plugin that the host loads: one on its load paths, one on record, or one in its own folder. */
export function findInstalledPlugin(reader: HostReader, hostConfig: unknown, paths: Paths) {
  const linked = asList(dig(hostConfig, "plugins", "load", "paths"));
  const recorded = reader.rows<[unknown]>(stateDatabase(paths), INSTALL_PATH)?.[0] ?? [];
  const folders = [...linked, ...recorded, join(paths.extensionsDir, PLUGIN_ID)].map((path) =>
    expandPath(String(path), paths.home, paths.openclawDir),
  );
  const index = folders.findIndex((path) => dig(reader.json(join(path, "openclaw.plugin.json")), "id") === PLUGIN_ID);
  const folder = folders[index];
  if (!folder) return undefined;
  const version = asText(dig(reader.json(join(folder, "package.json")), "version"));
  return { folder, version, isLinked: index < linked.length };
}
