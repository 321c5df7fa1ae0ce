// All that sync can touch. Logins, transcripts and every other setting are on no shelf.
import { join } from "node:path";
import type { Account } from "../../../schemas/config/checked.ts";
import { dig } from "../../../schemas/json.ts";
import { profileFile, settingsFile } from "../../claude/files.ts";
import { entryShelf } from "./entries.ts";
import { linkShelf } from "./links.ts";
import type { Shelf } from "./shelf.ts";

/** `synced` holds what claude.ai gives to one account or organisation. */
const isUsers = (name: string) => !name.startsWith(".") && name !== "synced";

const pluginFile = (name: string) => (account: Account) => join(account.folder, "plugins", name);

export const SHELVES: readonly Shelf[] = [
  ...(["skills", "agents", "commands", "rules"] as const).map((kind) => linkShelf(kind, kind, isUsers)),
  linkShelf("claude-md", ".", (name) => name === "CLAUDE.md"),

  // These records point into the folder of the account that installed the plugin, and Claude Code loads it from there.
  entryShelf({
    id: "marketplaces",
    kind: "plugins",
    quiet: true,
    file: pluginFile("known_marketplaces.json"),
    pattern: ["*"],
    significant: (value) => [dig(value, "source"), dig(value, "installLocation")],
  }),
  entryShelf({
    id: "installed-plugins",
    kind: "plugins",
    quiet: true,
    file: pluginFile("installed_plugins.json"),
    pattern: ["plugins", "*"],
    header: { version: 2 },
  }),
  entryShelf({
    id: "declared-marketplaces",
    kind: "plugins",
    quiet: true,
    file: settingsFile,
    pattern: ["extraKnownMarketplaces", "*"],
  }),
  entryShelf({ id: "plugins", kind: "plugins", file: settingsFile, pattern: ["enabledPlugins", "*"] }),

  // First, so that a server which the user turned off in a directory is never on there in another account.
  entryShelf({ id: "mcp-off", kind: "mcp", file: profileFile, pattern: ["projects", "*", "disabledMcpServers"] }),
  entryShelf({ id: "mcp", kind: "mcp", file: profileFile, pattern: ["mcpServers", "*"] }),
  entryShelf({ id: "local-mcp", kind: "mcp", file: profileFile, pattern: ["projects", "*", "mcpServers", "*"] }),
];
