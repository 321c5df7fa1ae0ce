import type { Loaded } from "../../config/load.ts";
import type { Store } from "../../pool/store/index.ts";
import { claudeCliMode } from "./claude-cli.ts";
import { directMembers, rankAccounts } from "./order.ts";

export const CLAUDE_CLI_WORDS = {
  own: "claude-cli keeps its own login.",
  follow: "New claude-cli sessions bill the first token in that order.",
};

/** The direct route in whole sentences; none when it is not in use. */
export function explainDirect(store: Store, loaded: Loaded, now: number): string[] {
  const members = directMembers(loaded.config);
  if (members.length === 0) return [];
  const mode = claudeCliMode(loaded);
  if (!mode) return ["The direct route is not being kept in order; run `multi-clawd direct sync`."];
  const ranked = rankAccounts(store, loaded, now).map(({ id }) => id);
  const out = members.map(({ id }) => id).filter((id) => !ranked.includes(id));
  if (ranked.length === 0) {
    return ["Every account on the direct route is disabled or on paid overage; anthropic/* models may still use them."];
  }
  const leftOut = out.length > 0 ? `, and never ${out.join(" or ")} (disabled or on paid overage)` : "";
  return [
    `On the direct route (anthropic/* models), a new session tries ${ranked.join(", then ")}${leftOut}.`,
    `Pinned sessions stay where they are. ${CLAUDE_CLI_WORDS[mode]}`,
  ];
}
