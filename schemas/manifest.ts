import type { TSchema } from "@sinclair/typebox";
import { AUTH_MARKER, catalogRows, DECLARED_IDS } from "./catalog.ts";
import { ConfigBlock, PLUGIN_ID } from "./config/index.ts";

/**
 * The host refuses to start on a block that fails the manifest's schema, so the manifest only describes the keys.
 * The plugin checks them itself, and one bad value takes nothing else down.
 */
function describing({ description, properties, items }: TSchema): object {
  const entries = Object.entries<TSchema>(properties ?? {}).map(([key, schema]) => [key, describing(schema)]);
  return { description, properties: properties && Object.fromEntries(entries), items: items && describing(items) };
}

const forEachId = <T>(value: T) => Object.fromEntries(DECLARED_IDS.map((id) => [id, value]));

/** Written to openclaw.plugin.json by the build. */
export const manifest = {
  id: PLUGIN_ID,
  name: "multi-clawd",
  description: "Pools your own Claude Code logins as CLI backends.",
  activation: { onStartup: true },
  cliBackends: DECLARED_IDS,
  providers: DECLARED_IDS,
  providerCatalogEntry: "./dist/plugin/catalog.js",
  syntheticAuthRefs: DECLARED_IDS,
  nonSecretAuthMarkers: [AUTH_MARKER],
  // With "static" the host would not ask the running plugin, which adds the models and ids that the config names.
  modelCatalog: { providers: forEachId({ models: catalogRows() }), discovery: forEachId("refreshable") },
  configSchema: { type: "object", ...describing(ConfigBlock) },
};
