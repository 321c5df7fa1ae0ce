import { once } from "node:events";
import { join } from "node:path";
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { createBoard } from "../../dashboard/board.ts";
import { createGate } from "../../dashboard/gate.ts";
import { serve } from "../../dashboard/server.ts";
import { openWindow } from "../../dashboard/window.ts";
import type { Define } from "../commands.ts";
import { monitorOf } from "../monitor.ts";
import { examples, paint, print, warn } from "../print.ts";

/** As seen from the chunk that holds this file. */
const PAGE = join(import.meta.dirname, "..", "page");

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("A port is from 0 to 65535.");
  return Number(text);
}

export const define: Define = (command, context) =>
  command
    .option("--widget", "open a compact window of its own")
    .option("--no-open", "only print the address")
    .option("--port <port>", "the loopback port (default: 18757, or any free one)", parsePort)
    .addHelpText("after", examples("dashboard", "dashboard --widget", "dashboard --no-open --port 8080"))
    .action(async ({ widget = false, open, port }) => {
      const stop = new AbortController();
      const stopped = once(stop.signal, "abort");
      const gate = createGate(context.now);
      const board = createBoard({ ...context, ...monitorOf(context), warn, signal: stop.signal });
      const { origin, close } = await serve({ folder: PAGE, port, gate, board });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());

      const address = (secret: string) => `${origin}/#${secret}${widget ? "&widget" : ""}`;
      print(address(`key=${gate.key}`));
      if (process.stdout.isTTY) print(paint("dim", "Whoever has this address can use the dashboard. Ctrl-C stops it."));
      const notice = open && (await openWindow(address(`ticket=${gate.issueTicket()}`), widget, context.env));
      if (notice) warn(notice);
      await stopped;
      close();
      await board.close();
    });
