// claude-cli has no order of its own: a new session bills the first subscription profile in the `anthropic` order, and
// the native login only when there is none. It passes over API-key profiles, so that is the kind that we store.
import { dirname } from "node:path";
import type { Config } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { readCronJobs } from "../../config/host-stores/cron.ts";
import { agentStores } from "../../config/host-stores/places.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { readSessionPins } from "../../config/host-stores/session-pins.ts";
import { listModelEntries, listSelectors } from "../../config/model-refs.ts";
import type { Paths } from "../../config/paths.ts";
import { type AuthSdk, type AuthStore, PROVIDER, readAuth } from "./host-auth.ts";

/** The host's marker for the native login. */
const NATIVE_PROFILE = "anthropic:claude-cli";

export type ClaudeCli = "own" | "follow";

export const claudeCliMode = ({ claudeCliFollowsDirect }: Config): ClaudeCli =>
  claudeCliFollowsDirect ? "follow" : "own";

export const servesClaudeCli = ({ profiles }: AuthStore, id: string) => {
  const { provider, type } = profiles[id] ?? {};
  return id !== NATIVE_PROFILE && (provider === "claude-cli" || (provider === PROVIDER && type !== "api_key"));
};

/** What a new claude-cli session bills. */
export const claudeCliPayer = (sdk: AuthSdk, cfg: unknown, store: AuthStore) =>
  sdk.resolveAuthProfileOrder({ cfg, store, provider: "claude-cli" }).find((id) => servesClaudeCli(store, id)) ??
  "the native login";

function claudeCliUser(hostConfig: unknown, paths: Paths): string | undefined {
  const refs = [...listSelectors(hostConfig).flatMap(({ refs }) => refs), ...listModelEntries(hostConfig)];
  const setting = refs.find(({ backend }) => backend === "claude-cli");
  if (setting) return setting.path.join(".");
  const reader = new HostReader();
  const isOn = (ref = "") => /^claude-cli\//i.test(ref);
  const job = readCronJobs(reader, paths).find(({ model, fallbacks = [] }) => [model, ...fallbacks].some(isOn));
  if (job) return `The cron job ${job.id}`;
  return readSessionPins(reader, hostConfig, paths).some(({ ref }) => isOn(ref)) ? "A pinned session" : undefined;
}

/** The host pins a profile to each chat, and hands that one to claude-cli for /btw and /compact, whatever its kind. */
export function sideBilling(hostConfig: unknown, paths: Paths): string | undefined {
  const user = claudeCliUser(hostConfig, paths);
  return user && `${user} runs on claude-cli, where /btw and /compact bill the route's tokens`;
}

export const needsConsent = (why: string) =>
  new Fault(`The order was left as it is: ${why}`, { next: "add --claude-cli follow to direct sync to allow that" });

/** Each agent's view of the auth store, which has its own profiles and order on top of the shared ones. */
export const agentAuths = (sdk: AuthSdk, hostConfig: unknown, paths: Paths) =>
  agentStores(new HostReader(), hostConfig, paths).map(({ agent, database }) => ({
    agent,
    auth: readAuth(sdk, dirname(database)),
  }));
