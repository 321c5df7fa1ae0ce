import { useEffect, useRef, useState } from "preact/hooks";
import type { Snapshot } from "../../../schemas/dashboard.ts";
import { type Link, Refusal } from "./link.ts";

const SHOWN_MS = 1000;
const HIDDEN_MS = 30_000;

export type Connection =
  { kind: "connecting" | "live" | "locked" } | { kind: "lost" } | { kind: "failing"; message: string };

function connectionAfter(error: unknown): Connection {
  if (!(error instanceof Refusal)) return { kind: "lost" };
  return error.status === 401 ? { kind: "locked" } : { kind: "failing", message: error.message };
}

/** The latest snapshot, which stays on show when the connection goes. `again` asks at once. */
export function useFeed(link: Link) {
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const [connection, setConnection] = useState<Connection>({ kind: "connecting" });
  const again = useRef(async () => {});

  useEffect(() => {
    let [version, timer, round] = ["", 0, 0];
    const ask = async () => {
      clearTimeout(timer);
      const own = ++round;
      const outcome = await link.state(version).catch(connectionAfter);
      if (own !== round) return;
      if (outcome && "kind" in outcome) setConnection(outcome);
      else setConnection((before) => (before.kind === "live" ? before : { kind: "live" }));
      if (outcome && "version" in outcome) {
        version = outcome.version;
        setSnapshot(outcome.snapshot);
      }
      timer = setTimeout(ask, document.hidden ? HIDDEN_MS : SHOWN_MS);
    };
    again.current = ask;
    document.addEventListener("visibilitychange", ask);
    void ask();
  }, [link]);

  return { snapshot, connection, again: () => again.current() };
}
