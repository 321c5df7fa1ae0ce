// What the user's fallback chains say about where a conversation may go.
import type { Config } from "../../schemas/config/checked.ts";
import { listSelectors, type Selector } from "../config/model-refs.ts";
import { membersOf } from "../pool/members.ts";
import { modelKey } from "../pool/model.ts";
import type { Conversation } from "./conversation.ts";

export const BUNDLED_ID = "claude-cli";

export class Chains {
  readonly #config: () => Config;
  readonly #selectors = new WeakMap<object, Selector[]>();

  constructor(config: () => Config) {
    this.#config = config;
  }

  /** Whether some chain of this agent tries one backend and later the other. */
  precedes(hostConfig: unknown, { agentId }: Conversation, first: string, later: string): boolean {
    return this.#of(hostConfig, agentId).some(({ refs }) => {
      const backends = refs.map(({ backend }) => backend);
      return backends.includes(first) && backends.lastIndexOf(later) > backends.indexOf(first);
    });
  }

  /** Whether the user put two backends in one chain, pool or project, so that a conversation may move between them. */
  joins(hostConfig: unknown, conversation: Conversation, a: string, b: string): boolean {
    const config = this.#config();
    const pooled = [config.pool?.id, ...membersOf(config).map(({ id }) => id)];
    return (
      [pooled, ...config.projects.map(({ accounts }) => accounts)].some((ids) => ids.includes(a) && ids.includes(b)) ||
      this.precedes(hostConfig, conversation, a, b) ||
      this.precedes(hostConfig, conversation, b, a)
    );
  }

  /** Whether the host, if this model fails, is sure to try one of our backends next. */
  staysWithUs(
    hostConfig: unknown,
    { agentId, key, hostSessionId }: Conversation,
    backend: string,
    model: string,
  ): boolean {
    // These runs can bring fallbacks of their own.
    if (!hostSessionId || /:(cron|subagent|hook):/.test(key)) return false;
    const isMain = ({ path, agent }: Selector) => path.length === (agent ? 4 : 3) && path.at(-1) === "model";
    const refs = this.#of(hostConfig, agentId).findLast(isMain)?.refs ?? [];
    const place = refs.findIndex((ref) => ref.backend === backend && modelKey(ref.model) === modelKey(model));
    const next = place < 0 ? undefined : refs[place + 1]?.backend;
    const { pool, accounts } = this.#config();
    return next !== undefined && [pool, ...accounts].some((ours) => ours?.id === next);
  }

  #of(hostConfig: unknown, agentId: string): Selector[] {
    if (typeof hostConfig !== "object" || hostConfig === null) return [];
    const selectors = this.#selectors.get(hostConfig) ?? listSelectors(hostConfig);
    this.#selectors.set(hostConfig, selectors);
    return selectors.filter(({ agent }) => agent === undefined || agent.toLowerCase() === agentId);
  }
}
