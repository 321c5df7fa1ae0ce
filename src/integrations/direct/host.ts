// The installed OpenClaw, as the command line reaches it.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { isOlder } from "../../../schemas/text.ts";
import { readJson } from "../../claude/files.ts";
import { findHost } from "../../config/host-package.ts";
import { agentScopes } from "../../config/model-refs.ts";
import { callGateway, GATEWAY_SDK, type GatewaySdk, hasReloaded, RELOAD_MS } from "./gateway.ts";
import { AUTH_SDK, type AuthSdk } from "./host-auth.ts";

/** On 2026.8.1, claude-cli bills the first profile in the order, of whatever kind. */
const OLDEST_HOST = "2026.9.6";

export async function openHost(env: NodeJS.ProcessEnv) {
  const host = findHost(env);
  const file = host?.resolve(AUTH_SDK);
  if (!host || !file) {
    throw new Fault("The direct route needs OpenClaw's npm package, with `openclaw` on PATH", {
      next: "npm install --global openclaw",
    });
  }
  const version = String((await readJson(join(file, "..", "..", "..", "package.json")))?.version);
  if (isOlder(version, OLDEST_HOST)) {
    throw new Fault(`The direct route needs OpenClaw ${OLDEST_HOST}: on ${version}, claude-cli would bill its tokens`, {
      next: "openclaw update",
    });
  }
  const load = (path: string) =>
    import(pathToFileURL(path).href).catch((cause) => {
      throw new Fault(`${path} cannot be loaded: ${messageOf(cause)}`, { cause, next: "openclaw doctor" });
    });
  const sdk: AuthSdk = await load(file);
  return {
    sdk,

    /** Says whether a gateway answered. With several agents it wants one named, and then rereads the store for all. */
    async refreshGateway(hostConfig: unknown): Promise<boolean> {
      const agentId = agentScopes(hostConfig).find(({ agent }) => agent)?.agent;
      try {
        const gateway: GatewaySdk = await load(String(host.resolve(GATEWAY_SDK)));
        const limit = AbortSignal.timeout(RELOAD_MS);
        while (!limit.aborted && !(await hasReloaded(gateway))) await sleep(1000);
        await callGateway(gateway, "models.authRefresh", { operation: "update", agentId });
        return true;
      } catch {
        return false;
      }
    },
  };
}

export type Host = Awaited<ReturnType<typeof openHost>>;
