// The installed OpenClaw, as the command line reaches it.
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Fault, messageOf } from "../../../schemas/fault.ts";
import { parseObject } from "../../../schemas/json.ts";
import type { Run } from "../../claude/run.ts";
import { findHost } from "../../config/host-package.ts";
import { AUTH_SDK, type AuthSdk } from "./host-auth.ts";

const RELOAD_TRIES = 8;

export async function openHost(env: NodeJS.ProcessEnv, run: Run) {
  const host = findHost(env);
  const file = host?.resolve(AUTH_SDK);
  if (!host || !file) {
    throw new Fault("The direct route needs OpenClaw's npm package, with `openclaw` on PATH", {
      next: "npm install --global openclaw",
    });
  }
  const sdk: AuthSdk = await import(pathToFileURL(file).href).catch((cause) => {
    throw new Fault(`${file} cannot be loaded: ${messageOf(cause)}`, { cause, next: "openclaw doctor" });
  });
  /** Undefined when no gateway answers. */
  const call = async (method: string, params = {}) => {
    const args = ["gateway", "call", method, "--json", "--timeout", "60000", "--params", JSON.stringify(params)];
    const { code, stdout } = await run([host.command, ...args], {
      env: env as Record<string, string>,
      timeoutMs: 120_000,
    });
    return code === 0 ? parseObject(stdout) : undefined;
  };
  return {
    sdk,

    /** A gateway that saw a token before it saw the config would bind new claude-cli sessions to that token. */
    async awaitConfig(): Promise<void> {
      for (let tries = 0; tries < RELOAD_TRIES; tries += 1) {
        const state = await call("config.get");
        if (!state || state.appliedConfigHash === state.configRevisionHash) return;
        await sleep(1000);
      }
      throw new Fault("The gateway still runs with an older config, so no token was stored", {
        next: "openclaw gateway restart, then multi-clawd direct sync",
      });
    },

    refreshGateway: () => call("models.authRefresh", { operation: "update" }),
  };
}

export type Host = Awaited<ReturnType<typeof openHost>>;
