import { join } from "node:path";
import { contextWindowOf, DEFAULT_CONTEXT_WINDOW } from "../../schemas/catalog.ts";
import type { Backend, PrepareContext } from "../../schemas/host-backend.ts";
import { asList, dig } from "../../schemas/json.ts";
import { DirectLaunches } from "./direct-launch.ts";
import type { Route } from "./routes.ts";
import type { Shared } from "./shared.ts";
import { runTurn } from "./turn.ts";

/** The host assumes 200k where it has no catalog row to hand, which would make Claude Code compact five times too soon. */
function withTrueBudget(run: PrepareContext, id: string): PrepareContext {
  const row = asList(dig(run.config, "models", "providers", id, "models")).find(
    (entry) => dig(entry, "id") === run.modelId,
  );
  const isChosen =
    run.contextWindow === "200k" || (dig(row, "contextTokens") ?? dig(row, "contextWindow")) !== undefined;
  const isAssumed = run.contextTokenBudget === DEFAULT_CONTEXT_WINDOW && !isChosen;
  return { ...run, authCredential: undefined, ...(isAssumed && { contextTokenBudget: contextWindowOf(run.modelId) }) };
}

/** The host's own Claude backend under one of our ids, with the account chosen at each launch. */
export function backendFor(shared: Shared, route: Route): Backend {
  const { plugin, bundled } = shared;
  const { subscriptionAuthDispatch: _dispatch, liveTest: _liveTest, ...inherited } = bundled;
  const direct = new DirectLaunches(shared, route);
  return {
    ...inherited,
    id: route.id,
    modelProvider: route.id,
    config: {
      ...bundled.config,
      command: plugin.registered.config.claudePath ?? bundled.config.command,
      jsonlDialect: "claude-stream-json",
      clearEnv: [...bundled.config.clearEnv, "CLAUDE_CONFIG_DIR"],
    },

    async prepareExecution(given) {
      const run = withTrueBudget(given, route.id);
      const plain = await bundled.prepareExecution({ ...run, executionMode: "agent" });
      if (!plain?.execute) return direct.stage(run);
      const modelEnv = Object.keys(plain.env ?? {});
      // A run with no MCP bridge may be `/compact`, which the host launches itself. Any other gets a folder with no
      // login, which our transport replaces: if a later host bypasses it, nothing runs rather than the wrong account.
      const mayBeDirect = run.executionMode === "agent" && !run.env?.OPENCLAW_MCP_TOKEN;
      const closed = { ...plain, env: { ...plain.env, CLAUDE_CONFIG_DIR: join(plugin.paths.stateDir, "no-login") } };
      const prepared = mayBeDirect ? await direct.stage(run) : closed;
      return { ...prepared, execute: (context) => runTurn(shared, route, { run, modelEnv, context }) };
    },

    resolveExecutionArgs: (context) => direct.resumeArgs(bundled.resolveExecutionArgs(context), context.workspaceDir),

    parseJsonlEvent(line, context) {
      direct.observe(line);
      return bundled.parseJsonlEvent?.(line, context);
    },
  };
}
