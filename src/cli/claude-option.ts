import { Option } from "@commander-js/extra-typings";
import { CLAUDE_MODES, type ClaudeMode } from "../terminal/shell/route.ts";

export const claudeOption = (usual: ClaudeMode) =>
  new Option(
    "--claude <mode>",
    "what `claude` does: starts as ever, runs pooled, or refuses to start until an account is named",
  )
    .choices(CLAUDE_MODES)
    .default(usual);
