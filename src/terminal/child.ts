import type { ChildProcess, StdioOptions } from "node:child_process";
import { constants } from "node:os";
import { spawn, spawnSync } from "cross-spawn";
import { Fault, messageOf } from "../../schemas/fault.ts";

export interface Command {
  program: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** A running `claude`. */
export interface Child {
  pid: number | undefined;
  kill: (signal: NodeJS.Signals) => void;
  /** Its exit code; for a signal, 128 plus the number, as in a shell. */
  exited: Promise<number>;
}

export const codeFor = (signal: NodeJS.Signals) => 128 + constants.signals[signal];

export function startChild(
  { program, args, env, cwd }: Command,
  stdio: StdioOptions,
): Child & { process: ChildProcess } {
  const child = spawn(program, args, { env, cwd, stdio });
  const exited = new Promise<number>((resolve, reject) => {
    child.once("exit", (code, signal) => resolve(signal ? codeFor(signal) : (code ?? 1)));
    child.on("error", (cause) => reject(new Fault(`${program} could not be run: ${messageOf(cause)}`, { cause })));
  });
  // It may be awaited only later, once its output has been read.
  exited.catch(() => {});
  const kill = (signal: NodeJS.Signals) => {
    if (process.platform !== "win32") child.kill(signal);
    // Windows has no signals, and ending `claude.cmd` alone would leave the program under it running.
    else if (child.exitCode === null) spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
  };
  // If this process fails, or its output is closed, `claude` must not go on alone.
  const end = () => kill("SIGTERM");
  process.once("exit", end);
  child.once("exit", () => process.off("exit", end));
  return { pid: child.pid, kill, exited, process: child };
}

const GRACE_MS = 10_000;

/** SIGTERM makes `claude` flush its transcript, restore the terminal and end its background shells. */
export async function stopChild(child: Child): Promise<number> {
  child.kill("SIGTERM");
  const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
  return child.exited.finally(() => clearTimeout(timer));
}

/** Passes signals on to whichever `claude` is running. One that ends the run aborts the result, with its exit code. */
export function relaySignals(current: () => Child | undefined): AbortSignal {
  const ending = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    process.on(signal, () => {
      const child = current();
      // `claude` can outlive an interrupt, as when it was meant for an editor that it opened.
      if (!child || signal !== "SIGINT") ending.abort(codeFor(signal));
      // A Windows console has already sent Ctrl-C to every process on it.
      if (process.platform !== "win32" || signal !== "SIGINT") child?.kill(signal);
    });
  }
  return ending.signal;
}
