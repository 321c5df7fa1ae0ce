import { fstatSync, futimesSync } from "node:fs";
import type { Socket } from "node:net";
import type { Ask } from "../ask.ts";
import { type Child, type Command, startChild } from "../child.ts";

/** The terminal that one `claude` after another runs in. */
export interface Screen {
  start(command: Command): Child;
  /** For our own messages, between launches. */
  write(text: string): void;
  /** Notes that the prompt box is empty now. */
  markEmpty(): void;
  /** True only if certainly no key has been pressed since. */
  isUntouched(): boolean;
  attach?(socket: Socket, request: Extract<Ask, { kind: "attach" }>): void;
  close(): void;
}

/** Linux moves a terminal's access time only in steps of 8 seconds. */
const BACKDATE_S = 16;

/**
 * `claude` has the terminal to itself, so we never see a key. But reading a terminal moves its access time, which is how
 * `w` knows who is idle. That time is set back, and found unchanged only if nothing was typed.
 */
export function directScreen(): Screen {
  const accessed = () => fstatSync(0).atimeMs;
  let tracksReads = false;
  let mark: number | undefined;
  return {
    start(command) {
      this.markEmpty();
      return startChild(command, "inherit");
    },
    write: (text) => void process.stderr.write(text),
    markEmpty() {
      try {
        // `claude` reads the terminal's replies as it starts, which shows whether this system keeps that time at all.
        tracksReads ||= mark !== undefined && accessed() !== mark;
        futimesSync(0, Math.floor(Date.now() / 1000) - BACKDATE_S, fstatSync(0).mtime);
        mark = accessed();
      } catch {
        mark = undefined;
      }
    },
    isUntouched: () => tracksReads && accessed() === mark,
    close() {},
  };
}
