// New claude-cli sessions take the first token in the `anthropic` order instead of the native login, unless claude-cli
// has an order of its own. An empty one means the native login.
import { dirname } from "node:path";
import { dig } from "../../../schemas/json.ts";
import { agentStores } from "../../config/host-stores/places.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import type { Loaded } from "../../config/load.ts";
import type { Paths } from "../../config/paths.ts";
import { type AuthSdk, PROVIDER, readAuth } from "./host-auth.ts";

const CLAUDE_CLI = "claude-cli";
/** The host's marker for the native login. */
const NATIVE_PROFILE = "anthropic:claude-cli";

export const OWN_ORDER = ["auth", "order", CLAUDE_CLI] as const;

export type ClaudeCli = "own" | "follow";

/** Undefined while the direct route would change what claude-cli bills without the user having said so. */
export function claudeCliMode({ hostConfig, config }: Loaded): ClaudeCli | undefined {
  if (Array.isArray(dig(hostConfig, ...OWN_ORDER))) return "own";
  return config.claudeCliFollowsDirect ? "follow" : undefined;
}

/** Each agent's view of the auth store, which has its own profiles and order on top of the shared ones. */
export const agentAuths = (sdk: AuthSdk, { hostConfig }: Loaded, paths: Paths) =>
  agentStores(new HostReader(), hostConfig, paths).map(({ agent, database }) => ({
    agent,
    auth: readAuth(sdk, dirname(database)),
  }));

/** A profile that claude-cli bills today in place of the native login, for any agent. */
export function claudeCliPayer(sdk: AuthSdk, loaded: Loaded, paths: Paths): string | undefined {
  return agentAuths(sdk, loaded, paths)
    .flatMap(({ auth }) =>
      [CLAUDE_CLI, PROVIDER].flatMap((provider) =>
        sdk
          .resolveAuthProfileOrder({ cfg: loaded.hostConfig, store: auth, provider })
          .filter((profile) => provider === CLAUDE_CLI || auth.profiles[profile]?.type !== "api_key"),
      ),
    )
    .find((profile) => profile !== NATIVE_PROFILE);
}
