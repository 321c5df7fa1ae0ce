import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { IPty } from "@lydell/node-pty";
import { SerializeAddon } from "@xterm/addon-serialize";
import xterm from "@xterm/headless";
import { Fault } from "../../../schemas/fault.ts";
import { asNumber, asText, parseObject } from "../../../schemas/json.ts";
import type { Ask } from "../ask.ts";
import type { Child, Command } from "../child.ts";
import { controlKey, holdsKeys } from "./keys.ts";
import type { Screen } from "./screen.ts";

type Size = { columns: number; rows: number };

const SCROLLBACK = 500;
/** A viewer that falls this far behind is dropped, so that it cannot fill our memory. */
const MAX_BACKLOG = 8 * 1024 * 1024;
const SMALLEST = { columns: 20, rows: 5 };
const [SUSPEND, INTERRUPT] = [controlKey("z"), controlKey("c")];
/** Modes that the serializer leaves out: the cursor, the mouse's encoding, and unambiguous keys. */
const OTHER_MODES = ["\\?25[hl]", "\\?1006[hl]", "[<>]\\d*u", ">4[;\\d]*m"].map(
  (mode) => new RegExp(`\\x1b\\[${mode}`, "g"),
);

const ownSize = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

/** `claude` runs in a pseudo-terminal of ours, which this terminal and every attached one show and type into. */
export class Mirror implements Screen {
  readonly #spawn: typeof import("@lydell/node-pty").spawn;
  readonly #model = new xterm.Terminal({ scrollback: SCROLLBACK, allowProposedApi: true });
  readonly #serializer = new SerializeAddon();
  readonly #modes = new Map<RegExp, string>();
  /** `held` is the output that has come while a viewer's first picture is being drawn. */
  readonly #viewers = new Map<Socket, { size?: Size; held?: string[] }>();
  #pty: IPty | undefined;
  #isUntouched = false;

  static async open(): Promise<Mirror> {
    const pty = await import("@lydell/node-pty").catch((cause) => {
      const system = `${process.platform}-${process.arch}`;
      throw new Fault(
        `This copy of multi-clawd was not built on ${system}, and an attachable session needs one that was`,
        {
          cause,
          next: "multi-clawd update --from <clone or git URL>, which builds it here; or run with --no-attachable",
        },
      );
    });
    return new Mirror(pty.spawn);
  }

  private constructor(spawn: typeof import("@lydell/node-pty").spawn) {
    this.#spawn = spawn;
    this.#model.loadAddon(this.#serializer);
    process.stdin.setRawMode?.(true);
    process.stdin
      .setEncoding("utf8")
      .on("error", () => {})
      .on("data", (text: string) => this.#type(text));
    process.stdout.on("resize", () => this.#fit());
    this.#fit();
  }

  start({ program, args, env, cwd }: Command): Child {
    // Windows would hand a batch file's arguments to cmd.exe unescaped, where a prompt could run as a command.
    if (/\.(cmd|bat)$/i.test(program)) {
      throw new Fault(`An attachable session needs claude.exe, and ${program} is a batch file`, {
        next: "multi-clawd config set claudePath <path of claude.exe>",
      });
    }
    const { cols, rows } = this.#model;
    const pty = this.#spawn(program, args, { env, cwd, cols, rows, name: env.TERM });
    this.#pty = pty;
    pty.onData((text) => this.#show(text));
    const exited = new Promise<number>((resolve) =>
      pty.onExit(({ exitCode, signal }) => {
        this.#pty = undefined;
        resolve(signal ? 128 + signal : exitCode);
      }),
    );
    const kill = (signal: string) => this.#pty === pty && pty.kill(process.platform === "win32" ? undefined : signal);
    return { pid: pty.pid, kill, exited };
  }

  write(text: string): void {
    this.#show(text.replaceAll("\n", "\r\n"));
  }

  markEmpty(): void {
    this.#isUntouched = true;
  }

  isUntouched(): boolean {
    return this.#isUntouched;
  }

  attach(socket: Socket, { readOnly, columns, rows }: Extract<Ask, { kind: "attach" }>): void {
    const viewer: { size?: Size; held?: string[] } = { size: readOnly ? undefined : { columns, rows }, held: [] };
    this.#viewers.set(socket, viewer);
    this.#fit();
    this.#model.write("", () => {
      socket.write([this.#serializer.serialize(), ...this.#modes.values(), ...(viewer.held ?? [])].join(""));
      viewer.held = undefined;
    });
    socket.once("close", () => {
      this.#viewers.delete(socket);
      this.#fit();
    });
    if (readOnly) return void socket.resume();
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => {
        const message = parseObject(line);
        const [keys, columns, rows] = [asText(message?.keys), asNumber(message?.columns), asNumber(message?.rows)];
        if (keys) this.#type(keys);
        if (!columns || !rows) return;
        viewer.size = { columns, rows };
        this.#fit();
      });
  }

  close(): void {
    for (const socket of this.#viewers.keys()) socket.end();
    process.stdin.destroy();
  }

  #show(text: string): void {
    process.stdout.write(text);
    this.#model.write(text);
    for (const mode of OTHER_MODES) this.#modes.set(mode, text.match(mode)?.at(-1) ?? this.#modes.get(mode) ?? "");
    for (const [socket, { held }] of this.#viewers) {
      if (held) held.push(text);
      else if (socket.writableLength > MAX_BACKLOG) socket.destroy();
      else socket.write(text);
    }
  }

  #type(text: string): void {
    if (holdsKeys(text)) this.#isUntouched = false;
    // No shell stands behind the pseudo-terminal to bring a suspended `claude` back.
    if (this.#pty) this.#pty.write(text.replace(SUSPEND, ""));
    else if (text.search(INTERRUPT) >= 0) process.emit("SIGINT", "SIGINT");
  }

  /** As in tmux, the smallest terminal sets the size. */
  #fit(): void {
    const sizes = [ownSize(), ...[...this.#viewers.values()].flatMap(({ size }) => size ?? [])];
    const least = (side: keyof Size) =>
      Math.max(SMALLEST[side], Math.floor(Math.min(...sizes.map((size) => size[side]))));
    const [columns, rows] = [least("columns"), least("rows")];
    if (columns === this.#model.cols && rows === this.#model.rows) return;
    this.#model.resize(columns, rows);
    try {
      this.#pty?.resize(columns, rows);
    } catch {
      // It has just closed.
    }
  }
}
