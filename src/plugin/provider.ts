import { AUTH_MARKER, catalogRows } from "../../schemas/catalog.ts";
import type { ThinkingPolicy } from "../../schemas/host-backend.ts";
import { failoverReasonOf } from "./endings.ts";
import type { Route } from "./routes.ts";

/** What makes a backend's models show as available, think as deeply as `claude-cli`'s, and fail in the right class. */
export function providerFor({ id, label, models }: Route, thinkingProfile: ThinkingPolicy) {
  return {
    id,
    label,
    auth: [],
    resolveSyntheticAuth: () => ({ apiKey: AUTH_MARKER, source: "Claude Code login", mode: "oauth" }),
    augmentModelCatalog: () => catalogRows(models).map((row) => ({ ...row, provider: id })),
    resolveThinkingProfile: (context: { modelId: string }) => thinkingProfile({ ...context, provider: "claude-cli" }),
    classifyFailoverReason: ({ errorMessage }: { errorMessage: string }) => failoverReasonOf(errorMessage),
  };
}
