import type { ThinkingPolicy } from "../../schemas/host-backend.ts";
import { failoverReasonOf } from "./endings.ts";
import { listingFor } from "./listing.ts";
import type { Route } from "./routes.ts";

/** What lists a backend's models, makes them think as deeply as `claude-cli`'s, and fail in the right class. */
export const providerFor = (route: Route, thinkingProfile: ThinkingPolicy) => ({
  ...listingFor(route),
  resolveThinkingProfile: (context: { modelId: string }) => thinkingProfile({ ...context, provider: "claude-cli" }),
  classifyFailoverReason: ({ errorMessage }: { errorMessage: string }) => failoverReasonOf(errorMessage),
});
