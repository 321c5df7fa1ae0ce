import { AUTH_MARKER, catalogRows, NO_ENDPOINT } from "../../schemas/catalog.ts";
import type { Route } from "./routes.ts";

/** What makes a backend's models show as available, with their true context size. */
export function listingFor({ id, label, models }: Pick<Route, "id" | "label" | "models">) {
  const rows = catalogRows(models);
  return {
    id,
    label,
    auth: [],
    resolveSyntheticAuth: () => ({ apiKey: AUTH_MARKER, source: "Claude Code login", mode: "oauth" }),
    // The host reads a manifest's rows only at a catalog refresh. Until then it has these.
    staticCatalog: { order: "simple", run: async () => ({ provider: { ...NO_ENDPOINT, models: rows } }) },
    augmentModelCatalog: () => rows.map((row) => ({ ...row, provider: id })),
  };
}
