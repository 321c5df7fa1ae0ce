import type { Command } from "@commander-js/extra-typings";
import type { Context } from "./context.ts";

/** A command's file adds its arguments, options, examples and action to the command that it is given. */
export type Define = (command: Command, context: Context) => void;

export interface Entry {
  summary: string;
  load: () => Promise<{ define: Define }>;
}

/** By heading, as `--help` shows them. Only the command that runs is loaded. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  "Set up": {
    // setup
  },

  Accounts: {
    // accounts
  },

  See: {
    // see
  },

  Check: {
    // check
  },

  Plan: {
    // plan
  },

  Terminal: {
    // terminal
  },

  "Projects and shells": {
    // projects
  },

  Background: {
    // background
  },

  Beyond: {
    // beyond
  },
};
