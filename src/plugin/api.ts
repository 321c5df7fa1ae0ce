// The parts of OpenClaw's plugin API that we use. Its own types would make the host a build dependency.

import type { Backend } from "../../schemas/host-backend.ts";
import type { JsonObject } from "../../schemas/json.ts";

export interface Logger {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface Service {
  id: string;
  start(): void;
  stop(): Promise<void>;
}

export interface ChatContext {
  args?: string;
  agentId?: string;
  sessionKey?: string;
  config: unknown;
}

export interface ChatCommand {
  name: string;
  description: string;
  acceptsArgs: boolean;
  /** The host refuses senders who are not on its command allowlist. */
  requireAuth: boolean;
  handler(context: ChatContext): Promise<{ text: string }>;
}

interface AgentEvent {
  runId: string;
  stream: string;
  data: Record<string, unknown>;
}

export interface PluginApi {
  config: unknown;
  pluginConfig?: unknown;
  logger: Logger;
  runtime: {
    config: { current(): JsonObject };
    agent: {
      session: { getSessionEntry(key: { agentId: string; sessionKey: string }): unknown };
      resolveAgentDir: (config: unknown, agentId: string) => string;
      resolveAgentWorkspaceDir: (config: unknown, agentId: string) => string;
    };
    events: { onAgentEvent(listener: (event: AgentEvent) => void): () => void };
    system: {
      requestHeartbeat(request: { source: string; intent: string; reason: string }): void;
      runCommandWithTimeout(
        argv: string[],
        options: object,
      ): Promise<{ code: number | null; stdout: string; stderr: string }>;
    };
  };
  registerCliBackend(backend: Backend): void;
  registerProvider(provider: object): void;
  registerService(service: Service): void;
  registerCommand(command: ChatCommand): void;
  on(
    hook: "heartbeat_prompt_contribution",
    handler: (event: unknown, run: { runId?: string }) => { appendContext: string } | undefined,
  ): void;
}
