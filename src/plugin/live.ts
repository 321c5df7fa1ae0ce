import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import type { ExecuteContext, LiveCapability, LiveHandle } from "../../schemas/host-backend.ts";
import type { Launch } from "../claude/launch.ts";

/** What the warm process was started for. It serves another turn only if all of this is unchanged. */
export interface Occupant {
  launch: Launch;
  model: string;
  sessionId: string | undefined;
}

const mcpFileOf = ({ args }: ExecuteContext) =>
  args.includes("--mcp-config") ? args[args.indexOf("--mcp-config") + 1] : undefined;

/**
 * One conversation's warm process. Closing the handle that the host knows would revoke the turn's MCP grant, so the
 * host gets an outer handle that lasts, and the process behind it can be replaced in the middle of a turn.
 */
export class Live {
  occupant: Occupant | undefined;
  readonly #all: Map<string, Live>;
  readonly #outer: LiveHandle;
  #host: LiveCapability;
  #inner: LiveHandle | undefined;
  #exits: Promise<unknown> = Promise.resolve();
  #state: "busy" | "idle" | "closed" = "busy";
  #bridge: { env: Record<string, string>; file: string | undefined } = { env: {}, file: undefined };

  private constructor(all: Map<string, Live>, host: LiveCapability) {
    this.#all = all;
    this.#host = host;
    this.#outer = {
      generation: randomUUID(),
      fingerprint: host.fingerprint,
      isIdle: () => this.#state === "idle",
      close: (reason, error) => this.#close(reason, error),
      waitForExit: async () => void (await this.#exits),
    };
  }

  /** Begins a turn on the conversation's warm handle, or on a new one. `all` holds every handle of ours. */
  static async enter(all: Map<string, Live>, context: ExecuteContext, host: LiveCapability): Promise<Live> {
    const current = host.current();
    let live = current?.fingerprint === host.fingerprint ? all.get(current.generation) : undefined;
    if (!live) {
      if (!host.restart) current?.close("restart");
      await (host.restart ? host.restart() : current?.waitForExit());
      live = new Live(all, host);
      const file = mcpFileOf(context);
      const env = Object.entries(context.env).filter(([name]) => name.startsWith("OPENCLAW_MCP_"));
      live.#bridge = { env: Object.fromEntries(env), file: file && (await readFile(file, "utf8")) };
      host.register(live.#outer);
      all.set(live.#outer.generation, live);
    }
    live.begin(host);
    return live;
  }

  /** Not private: after a config reload, a warm handle belongs to an earlier copy of this class. */
  begin(host: LiveCapability): void {
    this.#host = host;
    this.#state = "busy";
    try {
      host.activate(this.#outer);
    } catch (error) {
      this.#close("abort", error);
      throw error;
    }
  }

  /** Ends the process, if there is one, and resolves when it has exited and flushed its transcript. */
  async vacate(): Promise<void> {
    this.#inner?.close("restart");
    await this.#exits;
  }

  /**
   * The context for a new process. The host's MCP grant is bound to the values of the turn that registered the outer
   * handle; with this turn's own, MCP tools would fail while the turn reported success.
   */
  async forNewProcess(context: ExecuteContext): Promise<ExecuteContext> {
    const file = mcpFileOf(context);
    if (file && this.#bridge.file) await writeFile(file, this.#bridge.file);
    return { ...context, env: { ...context.env, ...this.#bridge.env } };
  }

  /** What the host's transport takes for the host. */
  capability(): LiveCapability {
    return {
      fingerprint: this.#outer.fingerprint,
      current: () => this.#inner,
      restart: () => this.vacate(),
      register: (handle) => {
        if (this.#state === "closed") throw new Error("OpenClaw closed this Claude session.");
        this.#inner = handle;
      },
      activate: () => {},
      remove: (handle) => {
        if (handle !== this.#inner) return;
        this.#inner = undefined;
        this.occupant = undefined;
        // The transport asks to be removed just before it ends the process.
        this.#exits = Promise.all([this.#exits, Promise.resolve().then(() => handle.waitForExit())]).then(() => {});
        if (this.#state === "idle") this.#close("idle");
      },
    };
  }

  /** Ends the turn. Approvals hang on the outer handle, so it does not outlive its process. */
  leave(): void {
    if (this.#state === "closed") return;
    this.#state = "idle";
    if (!this.#inner) this.#close("idle");
  }

  #close(reason: Parameters<LiveHandle["close"]>[0], error?: unknown): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    this.#all.delete(this.#outer.generation);
    this.#inner?.close(reason, error);
    this.#host.remove(this.#outer);
  }
}

/** Ends any warm process that has this session open. Its memory of it is about to be out of date. */
export async function release(all: ReadonlyMap<string, Live>, sessionId: string): Promise<void> {
  await Promise.all(
    [...all.values()].filter(({ occupant }) => occupant?.sessionId === sessionId).map((live) => live.vacate()),
  );
}
