// The installed OpenClaw, as the command line reaches it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { isOlder } from "../../../schemas/text.ts";
import { readJson } from "../../claude/files.ts";
import type { Run } from "../../claude/run.ts";
import { findHost } from "../../config/host-package.ts";
import { agentScopes } from "../../config/model-refs.ts";
import { AUTH_SDK, type AuthSdk } from "./host-auth.ts";

/** On 2026.8.1, claude-cli bills the first profile in the order, of whatever kind. */
const OLDEST_HOST = "2026.9.6";

export async function openHost(env: NodeJS.ProcessEnv, run: Run) {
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
  const sdk: AuthSdk = await import(pathToFileURL(file).href).catch((cause) => {
    throw new Fault(`${file} cannot be loaded: ${messageOf(cause)}`, { cause, next: "openclaw doctor" });
  });
  return {
    sdk,

    /** Says whether a gateway answered. With several agents it wants one named, and then rereads the store for all. */
    async refreshGateway(hostConfig: unknown): Promise<boolean> {
      const agentId = agentScopes(hostConfig).find(({ agent }) => agent)?.agent;
      const params = JSON.stringify({ operation: "update", agentId });
      const args = ["gateway", "call", "models.authRefresh", "--timeout", "60000", "--params", params];
      const { code } = await run([host.command, ...args], { env: env as Record<string, string>, timeoutMs: 120_000 });
      return code === 0;
    },
  };
}

export type Host = Awaited<ReturnType<typeof openHost>>;
