import { connect } from "node:net";

/** What a supervisor can be asked. A request is one line of JSON, and the answer is all that comes back. */
export type Ask =
  | { kind: "hook" | "status-line"; launch: string; input: string }
  | { kind: "switch"; account?: string; dryRun?: boolean; now?: boolean }
  | { kind: "attach"; columns: number; rows: number; readOnly: boolean };

export function ask(socket: string, request: Ask, timeoutMs: number): Promise<string> {
  return new Promise((resolve, reject) => {
    let answer = "";
    const connection = connect(socket).setEncoding("utf8");
    connection.setTimeout(timeoutMs, () => connection.destroy(new Error("no answer")));
    connection.on("data", (text) => {
      answer += text;
    });
    connection.on("end", () => resolve(answer)).on("error", reject);
    connection.write(`${JSON.stringify(request)}\n`);
  });
}

/** The answer to a hook or a status line. */
export interface HookAnswer {
  print?: string;
  /** Starts a turn with this message. */
  wake?: string;
  /** The user's own status-line command, whose output goes first. */
  own?: string;
}
