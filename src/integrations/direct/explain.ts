import type { Settings } from "../../config/load.ts";
import type { Store } from "../../pool/store/index.ts";
import { claudeCliMode } from "./claude-cli.ts";
import { directMembers, rankAccounts } from "./order.ts";

export const CLAUDE_CLI_WORDS = {
  own: "The route has no say in what a claude-cli turn bills.",
  follow:
    "New claude-cli sessions bill your first subscription profile in the order, or else the native login. Their /btw and /compact can bill the route.",
};

/** The direct route in whole sentences; none when it is not in use. */
export function explainDirect(store: Store, settings: Settings, now: number): string[] {
  const members = directMembers(settings.config);
  if (members.length === 0) return [];
  const ranked = rankAccounts(store, settings, now).map(({ id }) => id);
  const out = members.map(({ id }) => id).filter((id) => !ranked.includes(id));
  if (ranked.length === 0) {
    return [
      "Every account on the direct route is disabled or on paid overage, so anthropic/* models use none of them.",
    ];
  }
  const leftOut = out.length > 0 ? `, and never ${out.join(" or ")} (disabled or on paid overage)` : "";
  return [
    `On the direct route (anthropic/* models), a new session tries ${ranked.join(", then ")}${leftOut}.`,
    `Pinned sessions stay where they are. ${CLAUDE_CLI_WORDS[claudeCliMode(settings.config)]}`,
  ];
}
