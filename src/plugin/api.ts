// The parts of OpenClaw's plugin API that we use. Its own types would make the host a build dependency.
import type { Backend } from "../../schemas/host-backend.ts";

export interface Logger {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface PluginApi {
  config: unknown;
  pluginConfig?: unknown;
  logger: Logger;
  runtime: {
    config: { current(): unknown };
    agent: { session: { getSessionEntry(key: { agentId: string; sessionKey: string }): unknown } };
    system: {
      runCommandWithTimeout(
        argv: string[],
        options: object,
      ): Promise<{ code: number | null; stdout: string; stderr: string }>;
    };
  };
  registerCliBackend(backend: Backend): void;
  registerProvider(provider: object): void;
}
