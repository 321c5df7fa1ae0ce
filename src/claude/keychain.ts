import { createHash } from "node:crypto";
import type { Account } from "../../schemas/config/checked.ts";

/** The macOS Keychain entry that holds a login. Setting CLAUDE_CONFIG_DIR, even to `~/.claude`, selects another. */
export function keychainService({ folder, login }: Pick<Account, "folder" | "login">): string {
  if (login.kind === "native") return "Claude Code-credentials";
  return `Claude Code-credentials-${createHash("sha256").update(folder.normalize("NFC")).digest("hex").slice(0, 8)}`;
}
