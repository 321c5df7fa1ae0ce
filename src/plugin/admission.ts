import { isDeepStrictEqual } from "node:util";
import type { PrepareContext } from "../../schemas/host-backend.ts";
import { type Admission, admit } from "../claude/admit.ts";
import type { Launch } from "../claude/launch.ts";
import type { Turn } from "../pool/decide.ts";
import { isPinned, policyOf } from "../pool/policy.ts";
import type { PluginContext } from "./context.ts";
import { membersFor, type Route, routeNow } from "./routes.ts";

export function requestFor(plugin: PluginContext, route: Route, run: PrepareContext, model: string): Turn {
  const named = routeNow(route, plugin).kind === "account";
  return { model, origin: "gateway", named, mayDegrade: !isPinned(plugin.config.pool, run) };
}

/** Chooses the account for a gateway run. `warm` is the launch of a process that is still up. */
export async function admitRun(
  plugin: PluginContext,
  route: Route,
  run: PrepareContext,
  turn: Turn,
  { cwd, warm }: { cwd?: string; warm?: Launch } = {},
) {
  const { store, config, now } = plugin;
  const members = await membersFor(routeNow(route, plugin), config, cwd ? [cwd, run.workspaceDir] : [run.workspaceDir]);
  // A secret provider can take seconds, and the warm process already holds its answer.
  const resolveRef: Admission["resolveRef"] = async (ref, account) =>
    warm && isDeepStrictEqual(warm.account.login, account.login) ? warm.token : plugin.resolveRef(ref, account);
  // A run with an exact tool cap loads no user settings.
  const settings = { user: run.toolAvailability === undefined };
  return admit({ store, members, policy: policyOf(config.pool), turn, now, resolveRef, settings });
}

/** The run as the host's backend must see it to launch this account. */
export const runAs = (run: PrepareContext, { token }: Launch): PrepareContext => ({
  ...run,
  authCredential: token ? { type: "token", token } : undefined,
});
