import { asText, dig, entriesOf } from "../../schemas/json.ts";
import type { PluginApi } from "./api.ts";

/** The host's session that a turn belongs to. */
export interface Conversation {
  agentId: string;
  key: string;
  /** Absent for a scheduled run, which has a session of its own each time. */
  hostSessionId: string | undefined;
}

/** A backend is told of its session only in the last `Runtime:` line of the system prompt. */
export function conversationOf(systemPrompt: string): Conversation | undefined {
  const start = systemPrompt.lastIndexOf("\nRuntime: ");
  const line = start < 0 ? "" : (systemPrompt.slice(start + 1).split("\n", 1)[0] ?? "");
  const [, agentId, key, hostSessionId] =
    /\bagent=(\S+) \| session=(.*?)(?: \| sessionId=(\S+))? \| (?:sessionUrl|host)=/.exec(line) ?? [];
  return agentId && key ? { agentId, key, hostSessionId } : undefined;
}

/** The Claude session that the host has bound to this conversation for each backend. */
export function bindingsOf(api: PluginApi, { agentId, key, hostSessionId }: Conversation): Map<string, string> {
  const entry = hostSessionId && api.runtime.agent.session.getSessionEntry({ agentId, sessionKey: key });
  // Text in a workspace file could pose as the line, but could not know another session's id.
  const bindings = dig(entry, "sessionId") === hostSessionId ? entriesOf(dig(entry, "cliSessionBindings")) : [];
  return new Map(
    bindings.flatMap(([backend, binding]) => {
      const sessionId = asText(dig(binding, "sessionId"));
      return sessionId ? [[backend, sessionId] as const] : [];
    }),
  );
}
