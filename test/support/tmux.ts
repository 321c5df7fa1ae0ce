// A real terminal: one tmux server on a private socket, whose programs get only the scratch home's environment.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { CLI, type Home } from "./home.ts";
import { until } from "./until.ts";

export interface TerminalOptions {
  env?: Record<string, string>;
  cwd?: string;
  columns?: number;
  rows?: number;
}

export class Terminal {
  readonly #home: Home;
  readonly #socket: string;

  private constructor(home: Home) {
    this.#home = home;
    this.#socket = join(home.dir, `tmux-${randomUUID().slice(0, 8)}`);
  }

  /** Runs a program, with no shell around it. The screen stays after it exits. Call `close` when done. */
  static async open(home: Home, argv: string[], options: TerminalOptions = {}): Promise<Terminal> {
    const { env, cwd = home.work, columns = 120, rows = 40 } = options;
    const terminal = new Terminal(home);
    const settings = ["remain-on-exit on", 'remain-on-exit-format ""', "status off", "escape-time 0"];
    const config = home.write("tmux.conf", settings.map((line) => `set -g ${line}\n`).join(""));
    const size = ["-x", String(columns), "-y", String(rows)];
    await terminal.tmux(["-f", config, "new-session", "-d", ...size, "-c", cwd, "env", ...argv], env);
    return terminal;
  }

  /** Runs the built `multi-clawd` command. */
  static cli(home: Home, args: string[], options?: TerminalOptions): Promise<Terminal> {
    return Terminal.open(home, [process.execPath, CLI, ...args], options);
  }

  async tmux(args: string[], env?: Record<string, string>): Promise<string> {
    const result = await this.#home.run("tmux", ["-u", "-S", this.#socket, ...args], { env });
    if (result.failed) throw new Error(result.message);
    return String(result.stdout);
  }

  /** What is on the screen. `history` adds what has scrolled off, and `colours` the escape codes. */
  async screen({ history = false, colours = false } = {}): Promise<string> {
    const flags = [...(history ? ["-S", "-"] : []), ...(colours ? ["-e"] : [])];
    return (await this.tmux(["capture-pane", "-p", "-J", ...flags])).replace(/ +$/gm, "").trimEnd();
  }

  /** Waits until the screen shows something, and returns the screen. */
  async sees(wanted: string | RegExp, timeoutMs?: number): Promise<string> {
    let screen = "";
    const shows = async () => {
      screen = await this.screen();
      return typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen);
    };
    await until(shows, () => `${wanted} on this screen:\n${screen}`, timeoutMs, 100);
    return screen;
  }

  async type(text: string): Promise<void> {
    await this.tmux(["send-keys", "-l", "--", text.replace(/;$/, "\\;")]);
  }

  /** Presses keys by tmux's names: Enter, Down, Space, Escape, C-c. */
  async press(...keys: string[]): Promise<void> {
    await this.tmux(["send-keys", ...keys]);
  }

  async resize(columns: number, rows: number): Promise<void> {
    await this.tmux(["resize-window", "-x", String(columns), "-y", String(rows)]);
  }

  async pid(): Promise<number> {
    return Number(await this.tmux(["display-message", "-p", "#{pane_pid}"]));
  }

  /** Waits for the program to end. A signal gives 128 plus its number, as in a shell. */
  async exitCode(): Promise<number> {
    // tmux 3.3 can miss the signal of a pane's exit, and reaps it only once another child of its own has ended.
    const query = ["run-shell", "true", ";", "display-message", "-p", "#{pane_dead_status}:#{pane_dead_signal}"];
    const ended = async () => /^(\d+):|:(\d+)$/.exec(await this.tmux(query));
    const [, status, signal] = await until(ended, "the program to exit", undefined, 100);
    return status ? Number(status) : 128 + Number(signal);
  }

  /** Hangs up, and waits until the program has gone. */
  async close(): Promise<void> {
    const pid = await this.pid().catch(() => undefined);
    if (!pid) return;
    await this.tmux(["kill-server"]);
    await until(async () => !(await isRunning(this.#home, pid)), `process ${pid} to end`, undefined, 100);
  }
}

/** A process that has exited but that nothing has reaped does not count. */
export async function isRunning(home: Home, pid: number): Promise<boolean> {
  return /^\s*[^Z\s]/.test(String((await home.run("ps", ["-o", "stat=", "-p", String(pid)])).stdout));
}
