import { randomUUID } from "node:crypto";
import { once } from "node:events";
import WebSocket from "ws";

/** A client of the gateway's WebSocket protocol. The `openclaw` command does the same, but takes seconds a call. */
export class Rpc {
  readonly events: { event: string; payload: any }[] = [];
  readonly #socket: WebSocket;
  readonly #waiting = new Map<string, PromiseWithResolvers<any>>();

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on("message", (data) => {
      const frame = JSON.parse(String(data));
      if (frame.type === "event") this.events.push(frame);
      // A turn is acknowledged first and answered later, under the same id.
      if (frame.type !== "res" || frame.payload?.status === "accepted") return;
      const waiting = this.#waiting.get(frame.id);
      this.#waiting.delete(frame.id);
      if (frame.ok) waiting?.resolve(frame.payload);
      else waiting?.reject(new Error(frame.error?.message));
    });
    socket.on("error", () => {});
    socket.on("close", () => {
      for (const { reject } of this.#waiting.values()) reject(new Error("The gateway closed the connection"));
    });
  }

  static async connect(port: number, token: string): Promise<Rpc> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    const rpc = new Rpc(socket);
    await once(socket, "message");
    await rpc.call("connect", {
      minProtocol: 3,
      maxProtocol: 4,
      client: { id: "gateway-client", version: "1", platform: process.platform, mode: "backend" },
      role: "operator",
      scopes: ["operator.admin", "operator.read", "operator.write"],
      auth: { token },
    });
    return rpc;
  }

  call(method: string, params: object = {}): Promise<any> {
    const id = randomUUID();
    const waiting = Promise.withResolvers<any>();
    this.#waiting.set(id, waiting);
    this.#socket.send(JSON.stringify({ type: "req", id, method, params }), (error) => error && waiting.reject(error));
    return waiting.promise;
  }

  close(): void {
    this.#socket.terminate();
  }
}
