// The parts of OpenClaw's CLI-backend contract that we touch. Whatever else the host puts in these passes through.
import type { JsonObject } from "./json.ts";

export interface LiveHandle {
  generation: string;
  fingerprint: string;
  isIdle(): boolean;
  close(reason: "idle" | "restart" | "abort", error?: unknown): void;
  waitForExit(): Promise<void>;
}

export interface LiveCapability {
  fingerprint: string;
  current(): LiveHandle | undefined;
  /** Absent on 2026.8.1. */
  restart?(): Promise<void>;
  register(handle: LiveHandle): void;
  activate(handle: LiveHandle): void;
  remove(handle: LiveHandle): void;
}

export interface ExecuteContext {
  args: readonly string[];
  cwd: string;
  env: Record<string, string>;
  prompt: string;
  promptContext?: unknown;
  modelId: string;
  systemPrompt: string;
  sessionId?: string;
  useResume: boolean;
  abortSignal?: AbortSignal;
  liveSession?: LiveCapability;
}

type Execute = (context: ExecuteContext) => AsyncIterable<JsonObject>;

export interface PrepareContext {
  config?: unknown;
  workspaceDir: string;
  agentDir?: string;
  modelId: string;
  contextWindow?: string;
  contextTokenBudget?: number;
  executionMode?: "agent" | "side-question";
  toolAvailability?: unknown;
  env?: Readonly<Record<string, string>>;
  /** The host's backend hands this to `claude` on a file descriptor, so that tools never see it. */
  authCredential?: { type: "token"; token: string };
}

export interface Prepared {
  env?: Record<string, string>;
  clearEnv?: string[];
  cleanup?: () => Promise<void>;
  execute?: Execute;
}

export interface Backend {
  id: string;
  modelProvider?: string;
  subscriptionAuthDispatch?: boolean;
  liveTest?: unknown;
  config: {
    command: string;
    clearEnv: string[];
    resumeArgs: string[];
    modelAliases?: Record<string, string>;
    jsonlDialect?: string;
  };
  prepareExecution(context: PrepareContext): Prepared | undefined | Promise<Prepared | undefined>;
  resolveExecutionArgs(context: { workspaceDir: string; baseArgs: readonly string[] }): readonly string[];
  parseJsonlEvent?(line: string, context: unknown): unknown;
}

export interface BackendOptions {
  ensureDynamicSystemPromptSectionsSupport?: () => Promise<void>;
  supportsDynamicSystemPromptSections?: () => boolean;
}

export type ThinkingPolicy = (context: { provider: string; modelId: string }) => unknown;
