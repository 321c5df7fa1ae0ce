// The real OpenClaw gateway in a scratch home, with the plugin installed from the packed tarball.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { type Home, ROOT } from "./home.ts";
import { TARBALL } from "./package.ts";
import { Rpc } from "./rpc.ts";
import { until } from "./until.ts";

const GATEWAY_TOKEN = "made-up-gateway-token";
const OLDEST_BIN = join(ROOT, "test", "hosts", "oldest", "node_modules", ".bin");

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The host's settings for a quiet gateway on loopback. */
export const hostSettings = (port: number, { agents, ...rest }: any = {}) => ({
  gateway: {
    mode: "local",
    port,
    bind: "loopback",
    auth: { mode: "token", token: GATEWAY_TOKEN },
    controlUi: { enabled: false },
  },
  update: { checkOnStart: false },
  ...rest,
  agents: { ...agents, defaults: { skipBootstrap: true, heartbeat: { every: "0m" }, ...agents?.defaults } },
});

/** Starting the host is most of the suite's time. A compile cache that all homes share, and fewer page faults, cut it. */
export function speedUpHost(home: Home): void {
  const [shared, own] = [join(ROOT, ".tools", "compile-cache"), join(home.env.TMPDIR, "node-compile-cache")];
  for (const folder of [shared, own]) mkdirSync(folder, { recursive: true });
  symlinkSync(shared, join(own, "openclaw"));
  home.env.GLIBC_TUNABLES = "glibc.malloc.hugetlb=1";
}

export interface TurnOptions {
  /** A model ref. Without one the agent's chain is used. */
  model?: string;
  agent?: string;
  [param: string]: unknown;
}

export class Gateway {
  readonly home: Home;
  readonly port: number;
  rpc!: Rpc;
  log = "";
  #process: ReturnType<Home["run"]> | undefined;

  /** For a home whose openclaw.json is ready, with `hostSettings(port)`. */
  constructor(home: Home, port: number) {
    this.home = home;
    this.port = port;
  }

  static async launch(...args: Parameters<typeof Gateway.install>): Promise<Gateway> {
    const gateway = await Gateway.install(...args);
    await gateway.start();
    return gateway;
  }

  /** Installs the plugin and writes the config. */
  static async install(home: Home, block: object, host: object = {}, { oldest = false } = {}): Promise<Gateway> {
    if (oldest) home.env.PATH = [OLDEST_BIN, home.env.PATH].join(delimiter);
    speedUpHost(home);
    const install = await home.run("openclaw", ["plugins", "install", "--force", "--accept-capabilities", TARBALL]);
    if (install.failed) throw new Error(install.message);
    const gateway = new Gateway(home, await freePort());
    home.configure(block, { logging: { file: join(home.dir, "gateway.log") }, ...hostSettings(gateway.port, host) });
    return gateway;
  }

  get pid(): number {
    return this.#process!.pid!;
  }

  async start(more: Record<string, string> = {}): Promise<void> {
    const env = { OPENCLAW_NO_RESPAWN: "1", NODE_OPTIONS: "--max-semi-space-size=64", ...more };
    const child = this.home.run("openclaw", ["gateway", "run"], {
      env,
      all: true,
      buffer: false,
      forceKillAfterDelay: 15_000,
    });
    this.#process = child;
    child.all!.on("data", (chunk) => {
      this.log += chunk;
    });
    let exited = false;
    child.then(() => {
      exited = true;
    });
    const connect = async () => {
      if (exited) throw new Error(`The gateway exited:\n${this.log}`);
      const ready = await fetch(`http://127.0.0.1:${this.port}/readyz`).catch(() => undefined);
      return ready?.ok ? Rpc.connect(this.port, GATEWAY_TOKEN).catch(() => undefined) : undefined;
    };
    this.rpc = await until(connect, () => `the gateway:\n${this.log}`, 280_000, 250);
  }

  async stop(): Promise<void> {
    this.rpc?.close();
    this.#process?.kill();
    await this.#process;
  }

  /** One turn. It rejects with the host's message when the turn fails. `ms` is the host's own time. */
  async turn(session: string, message: string, { agent = "main", model, ...params }: TurnOptions = {}) {
    const sessionKey = `agent:${agent}:${session}`;
    const reply = await this.rpc.call("agent", {
      agentId: agent,
      sessionKey,
      message,
      model,
      idempotencyKey: randomUUID(),
      ...params,
    });
    const text: string = (reply.result?.payloads ?? []).map((payload: any) => payload.text).join("\n");
    return { text, status: reply.status, ms: reply.result?.meta?.durationMs as number, meta: reply.result?.meta };
  }

  /** A chat message, which may be a slash command. Returns the text that the user sees. */
  async chat(session: string, message: string, { agent = "main", ...params }: TurnOptions = {}): Promise<string> {
    const runId = randomUUID();
    await this.rpc.call("chat.send", {
      sessionKey: `agent:${agent}:${session}`,
      message,
      idempotencyKey: runId,
      ...params,
    });
    const isEnd = ({ event, payload }: any) =>
      payload?.runId === runId &&
      (event === "chat.side_result" || (event === "chat" && /final|error|aborted/.test(payload.state)));
    const { payload } = await until(
      () => this.rpc.events.find(isEnd),
      () => `a reply to ${message}:\n${this.log.slice(-3000)}`,
    );
    return (
      payload.text ?? payload.errorMessage ?? (payload.message?.content ?? []).map((part: any) => part.text).join("")
    );
  }

  /** Edits openclaw.json. The plugin follows the file, so this waits only until the host has reloaded or refused to. */
  async reconfigure(edit: (block: any, host: any) => void): Promise<void> {
    const host = JSON.parse(readFileSync(this.home.paths.configFile, "utf8"));
    edit(host.plugins.entries["multi-clawd"].config, host);
    const seen = this.log.length;
    this.home.write(".openclaw/openclaw.json", host);
    await until(
      () => /reload (applied|disabled)|active retained work/.test(this.log.slice(seen)),
      () => `the host to see the edit:\n${this.log.slice(seen)}`,
      120_000,
    );
  }
}
