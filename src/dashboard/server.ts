import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { codeOf, Fault, messageOf } from "../../schemas/fault.ts";
import { parseObject } from "../../schemas/json.ts";
import type { Board } from "./board.ts";
import { type Gate, isOwnPage } from "./gate.ts";

/** The same port each time, where it is free, lets the browser remember the page's settings. */
const USUAL_PORT = 18_757;
const MAX_BODY_BYTES = 16 * 1024;

const FILES = {
  "/": ["index.html", "text/html; charset=utf-8"],
  "/page.js": ["page.js", "text/javascript"],
  "/page.css": ["page.css", "text/css"],
  "/icon.svg": ["icon.svg", "image/svg+xml"],
} as const;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

interface Reply {
  status: number;
  type?: string;
  body?: string | Buffer;
}

const json = (value: unknown, status = 200): Reply => ({
  status,
  type: "application/json",
  body: JSON.stringify(value),
});
const refusal = (status: number, message: string) => json({ message }, status);

async function readFiles(folder: string): Promise<Map<string, Reply>> {
  const replies = Object.entries(FILES).map(
    async ([path, [name, type]]) =>
      [`GET ${path}`, { status: 200, type, body: await readFile(join(folder, name)) }] as const,
  );
  return new Map(await Promise.all(replies));
}

async function answer(request: IncomingMessage, files: Map<string, Reply>, gate: Gate, board: Board): Promise<Reply> {
  if (!isOwnPage(request)) return refusal(403, "Only the dashboard's own page may ask");
  const [path, query] = (request.url ?? "").split("?");
  const route = `${request.method} ${path}`;
  const file = files.get(route);
  if (file) return file;
  if (route === "POST /api/key" && gate.redeems(request)) return json({ key: gate.key });
  if (!gate.admits(request)) return refusal(401, "Open the address that `multi-clawd dashboard` printed");

  const params = new URLSearchParams(query);
  if (route === "GET /api/history") return json(board.history(params.get("window")));
  if (route === "GET /api/state") {
    const state = await board.state();
    return state.version === params.get("version") ? { status: 204 } : json(state);
  }
  if (route !== "POST /api/action") return refusal(404, "There is no such address");
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) return refusal(413, "The request is too large");
  return json({ message: await board.act(parseObject(await text(request)) ?? {}) });
}

function describeFailure(error: unknown): Reply {
  const fault = error instanceof Fault ? error : undefined;
  const next = fault?.next ? `. Next: \`${fault.next}\`` : "";
  return refusal(fault?.call ? 400 : 500, messageOf(error).replace(/\.$/, "") + next);
}

/** Serves the built page in `folder`, on loopback only. */
export async function serve(options: { folder: string; port?: number; gate: Gate; board: Board }) {
  const { folder, port, gate, board } = options;
  const files = await readFiles(folder);
  const server = createServer(async (request, response) => {
    const { status, type, body } = await answer(request, files, gate, board).catch(describeFailure);
    response.writeHead(status, { ...HEADERS, ...(type && { "content-type": type }) }).end(body);
  });
  const listen = (on: number) => once(server.listen(on, "127.0.0.1"), "listening");
  await listen(port ?? USUAL_PORT).catch((cause) => {
    if (port === undefined) return listen(0);
    throw new Fault(`Port ${port} cannot be used (${codeOf(cause)})`, { cause, next: "multi-clawd dashboard" });
  });
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
