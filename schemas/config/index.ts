import { type Static, Type } from "@sinclair/typebox";
import { AccountConfig, Text } from "./account.ts";
import { ChainConfig } from "./chain.ts";
import { MonitorConfig } from "./monitor.ts";
import { PoolConfig } from "./pool.ts";
import { ProjectConfig } from "./project.ts";
import { SyncConfig } from "./sync.ts";
import { TerminalConfig } from "./terminal.ts";

export const PLUGIN_ID = "multi-clawd";

/** The block at `plugins.entries["multi-clawd"].config` in openclaw.json. */
export const ConfigBlock = Type.Object({
  accounts: Type.Optional(Type.Array(AccountConfig, { description: "Your Claude Code logins." })),

  pool: Type.Optional(PoolConfig),

  monitor: Type.Optional(MonitorConfig),

  projects: Type.Optional(Type.Array(ProjectConfig, { description: "Directories bound to a subset of accounts." })),

  chain: Type.Optional(ChainConfig),
  terminal: Type.Optional(TerminalConfig),

  sync: Type.Optional(SyncConfig),

  claudeCliFollowsDirect: Type.Optional(
    Type.Boolean({ description: "Let the direct route change what claude-cli bills." }),
  ),

  claudePath: Type.Optional(Text("The path of `claude`, when it is not on PATH.")),
});
export type ConfigBlock = Static<typeof ConfigBlock>;
