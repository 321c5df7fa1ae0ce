import { AUTH_MARKER, catalogRows } from "../../schemas/catalog.ts";
import type { ThinkingPolicy } from "../../schemas/host-backend.ts";
import { failoverReasonOf } from "./endings.ts";
import type { Route } from "./routes.ts";

/** A catalog must name an endpoint. Ours is never called, and cannot resolve. */
const NO_ENDPOINT = { api: "anthropic-messages", baseUrl: "https://multi-clawd.invalid" };

/** What makes a backend's models show as available, think as deeply as `claude-cli`'s, and fail in the right class. */
export function providerFor({ id, label, models }: Route, thinkingProfile: ThinkingPolicy) {
  const rows = catalogRows(models);
  return {
    id,
    label,
    auth: [],
    resolveSyntheticAuth: () => ({ apiKey: AUTH_MARKER, source: "Claude Code login", mode: "oauth" }),
    // The host reads a manifest's rows only at a catalog refresh. Until then it has these.
    staticCatalog: { order: "simple", run: async () => ({ provider: { ...NO_ENDPOINT, models: rows } }) },
    augmentModelCatalog: () => rows.map((row) => ({ ...row, provider: id })),
    resolveThinkingProfile: (context: { modelId: string }) => thinkingProfile({ ...context, provider: "claude-cli" }),
    classifyFailoverReason: ({ errorMessage }: { errorMessage: string }) => failoverReasonOf(errorMessage),
  };
}
