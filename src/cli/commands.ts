import type { Command } from "@commander-js/extra-typings";
import type { Context } from "./context.ts";

/** A command's file adds its arguments, options, examples and action to the command that it is given. */
export type Define = (command: Command, context: Context, tree: Tree) => void;

/** The whole command tree, with one command loaded in full. */
export type Tree = (loaded: string | undefined) => Promise<Command>;

export interface Entry {
  summary: string;
  load: () => Promise<{ define: Define }>;
}

/** By heading, as `--help` shows them. Only the command that runs is loaded. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  "Set up": {
    setup: { summary: "find your logins, pool them and connect OpenClaw", load: () => import("./commands/setup.ts") },
    config: { summary: "show and change settings", load: () => import("./commands/config.ts") },
    update: { summary: "upgrade the command and the plugin", load: () => import("./commands/update.ts") },
    uninstall: { summary: "undo setup, and keep the logins", load: () => import("./commands/uninstall.ts") },
  },

  Accounts: {
    add: { summary: "add an account", load: () => import("./commands/add.ts") },
    login: { summary: "sign an account in", load: () => import("./commands/login.ts") },
    accept: { summary: "pin an account to whoever is signed in to it now", load: () => import("./commands/accept.ts") },
    remove: { summary: "remove an account, and keep its login", load: () => import("./commands/remove.ts") },
    rename: { summary: "give an account, or the pool, another id", load: () => import("./commands/rename.ts") },
    enable: { summary: "let automatic choices use an account again", load: () => import("./commands/enable.ts") },
    disable: { summary: "keep automatic choices off an account", load: () => import("./commands/disable.ts") },
    reorder: { summary: "set the pool's order of preference", load: () => import("./commands/reorder.ts") },
    reset: {
      summary: "forget an account's readings, refusals and login failures",
      load: () => import("./commands/reset.ts"),
    },
  },

  See: {
    list: {
      summary: "show every account, its quota left and the pool's capacity",
      load: () => import("./commands/list.ts"),
    },
    status: { summary: "show one account in detail", load: () => import("./commands/status.ts") },
    explain: { summary: "say which account the next turn gets, and why", load: () => import("./commands/explain.ts") },
    history: { summary: "show when and why conversations moved", load: () => import("./commands/history.ts") },
    completion: {
      summary: "print the script that completes commands and accounts in a shell",
      load: () => import("./commands/completion.ts"),
    },
  },

  Check: {
    chain: { summary: "find the Claude model refs that bypass the pool", load: () => import("./commands/chain.ts") },
    doctor: {
      summary: "check the whole set-up, and say how to fix what is wrong",
      load: () => import("./commands/doctor.ts"),
    },
  },

  Plan: {
    simulate: {
      summary: "compare strategies and pool sizes on your own work",
      load: () => import("./commands/simulate.ts"),
    },
  },

  Terminal: {
    run: {
      summary: "start Claude Code on the best account, and move on at a limit",
      load: () => import("./commands/run.ts"),
    },
    switch: { summary: "move a running session to another account", load: () => import("./commands/switch.ts") },
    sessions: { summary: "list running and recent sessions", load: () => import("./commands/sessions.ts") },
    attach: {
      summary: "show and control a running session from this terminal",
      load: () => import("./commands/attach.ts"),
    },
  },

  "Projects and shells": {
    project: { summary: "bind directories to some of your accounts", load: () => import("./commands/project.ts") },
    stats: { summary: "sum sessions, active time, turns and tokens", load: () => import("./commands/stats.ts") },
    sync: {
      summary: "share skills, plugins, MCP servers and more between accounts",
      load: () => import("./commands/sync.ts"),
    },
    "shell-init": {
      summary: "print the code that gives a shell `use` and a launcher for each project",
      load: () => import("./commands/shell-init.ts"),
    },
    "shell-env": { summary: "print the code behind `use`", load: () => import("./commands/shell-env.ts") },
    launcher: {
      summary: "write the launchers as files, for cmd.exe and IDEs",
      load: () => import("./commands/launcher.ts"),
    },
    hook: { summary: "catch usage limits in a plain `claude` too", load: () => import("./commands/hook.ts") },
  },

  Background: {
    dashboard: { summary: "show every limit on a live page", load: () => import("./commands/dashboard.ts") },
    usage: {
      summary: "show quota, burn rate and when it runs out",
      load: () => import("./commands/usage.ts"),
    },
    daemon: {
      summary: "poll and alert in the background, without a gateway",
      load: () => import("./commands/daemon.ts"),
    },
  },

  Beyond: {
    keys: { summary: "keep an eye on other providers' API keys", load: () => import("./commands/keys.ts") },
    direct: { summary: "pool OpenClaw's direct API route too", load: () => import("./commands/direct.ts") },
    hermes: { summary: "give setup tokens to Hermes Agent", load: () => import("./commands/hermes.ts") },
  },
};
