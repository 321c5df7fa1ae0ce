// A loopback stand-in for Anthropic's API, for the tests, the demo and the benchmarks. It is also the HTTPS proxy of
// everything that they start, and it ends every CONNECT itself, so no traffic leaves the machine.
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { generate } from "selfsigned";
import { nameOf, StandInAccount, tokenOf, type Verdict } from "./account.ts";
import { answer, type Block, streamReply, tagsOf } from "./model.ts";

export { FAULTS, tokenOf } from "./account.ts";

const HOSTS = ["api.anthropic.com", "platform.claude.com", "console.anthropic.com", "claude.ai", "claude.com"];

/** One request to the model. */
export interface ModelRequest {
  at: number;
  account: string;
  model: string;
  /** The #words in its history. */
  tags: string[];
  status: number;
  body: any;
}

/** What a test's `onRequest` may return to take over one request. */
export type Override = { reply?: Block[]; verdict?: Verdict; cut?: boolean };

export class StandInApi {
  url = "";
  /** The PEM certificate that clients must trust. */
  certificate = "";
  requests: ModelRequest[] = [];
  /** Every other request. */
  others: { at: number; account: string; method: string; path: string }[] = [];
  /** Runs before a model request is judged. It may wait, change accounts, or return an `Override`. */
  onRequest: ((request: ModelRequest) => unknown) | undefined;
  /** More endpoints, by path. The result is sent as JSON. */
  routes: Record<string, (body: string, account: string) => unknown> = {};
  #accounts = new Map<string, StandInAccount>();
  #sockets = new Set<Socket>();
  #server = createServer((request, response) => this.#serve(request, response));

  /** `services` stand in for other hosts, by name. */
  static async start(services: Record<string, RequestListener> = {}): Promise<StandInApi> {
    const api = new StandInApi();
    const hosts = [...HOSTS, ...Object.keys(services)];
    const altNames = hosts.map((value) => ({ type: 2 as const, value }));
    const pem = await generate([{ name: "commonName", value: "stand-in" }], {
      keyType: "ec",
      algorithm: "sha256",
      extensions: [
        { name: "basicConstraints", cA: true },
        { name: "subjectAltName", altNames },
      ],
    });
    const tls = createTlsServer({ key: pem.private, cert: pem.cert }, (request, response) => {
      const service = services[request.headers.host!];
      return service ? service(request, response) : api.#serve(request, response);
    });
    api.#server.on("connection", (socket) => {
      api.#sockets.add(socket.on("error", () => {}).once("close", () => api.#sockets.delete(socket)));
    });
    api.#server.on("connect", (request, socket) => {
      if (!hosts.includes(request.url!.split(":")[0])) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      tls.emit("connection", socket);
    });
    await once(api.#server.listen(0, "127.0.0.1"), "listening");
    api.url = `http://127.0.0.1:${(api.#server.address() as AddressInfo).port}`;
    api.certificate = pem.cert;
    return api;
  }

  account(name: string): StandInAccount {
    if (!this.#accounts.has(name)) this.#accounts.set(name, new StandInAccount());
    return this.#accounts.get(name)!;
  }

  /** The requests whose history holds a #word, as `account:status`. */
  trail(tag: string): string[] {
    return this.requests.filter(({ tags }) => tags.includes(tag)).map(({ account, status }) => `${account}:${status}`);
  }

  reset(): void {
    this.#accounts.clear();
    this.requests = [];
    this.others = [];
    this.onRequest = undefined;
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return;
    const path = new URL(request.url!, "http://stand-in").pathname;
    const name = nameOf((request.headers["x-api-key"] as string) || request.headers.authorization);
    const json = (status: number, body: unknown) => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    };
    if (path !== "/v1/messages") {
      this.others.push({ at: Date.now(), account: name, method: request.method!, path });
      return json(...(await this.#other(path, raw, name)));
    }

    const body = JSON.parse(raw);
    const seen = { at: Date.now(), account: name, model: body.model, tags: tagsOf(body.messages), status: 0, body };
    this.requests.push(seen);
    const override: Override = (await this.onRequest?.(seen)) || {};
    const { status, headers, error } = override.verdict ?? this.account(name).judge(body.model);
    seen.status = status;
    response.setHeaders(new Map(Object.entries(headers ?? {})));
    if (error) json(status, { type: "error", error });
    else streamReply(response, body, override.reply ?? answer(name, body), override.cut);
  }

  async #other(path: string, body: string, name: string): Promise<[number, unknown]> {
    if (this.routes[path]) return [200, await this.routes[path](body, name)];
    if (path === "/v1/messages/count_tokens") return [200, { input_tokens: 10 }];
    if (path === "/api/oauth/usage") {
      const account = this.account(name);
      const status = account.fault?.status === 401 ? 401 : account.usageStatus;
      return [status, status === 200 ? account.usage() : { error: { type: "error", message: "Refused" } }];
    }
    if (path === "/v1/oauth/token") {
      const owner = nameOf(body);
      if (this.account(owner).fault?.status === 401) return [400, { error: "invalid_grant" }];
      return [200, { access_token: tokenOf(owner), refresh_token: `refresh-${tokenOf(owner)}`, expires_in: 28_800 }];
    }
    return [path === "/api/hello" ? 200 : 404, {}];
  }
}
