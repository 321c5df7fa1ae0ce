import { execaSync } from "execa";

/** The processes below one that a test started. */
export function descendantsOf(root: number): { pid: number; command: string }[] {
  const rows = execaSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="])
    .stdout.split("\n")
    .map((line) => /(\d+)\s+(\d+)\s+(\S+)\s(.*)/.exec(line)!)
    .filter(([, , , state]) => !state.startsWith("Z"))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
  const below = (pid: number): typeof rows =>
    rows.filter(({ parent }) => parent === pid).flatMap((row) => [row, ...below(row.pid)]);
  return below(root);
}

/** The `claude` processes that a gateway holds warm. */
export const claudesOf = (root: number) =>
  descendantsOf(root).filter(
    ({ command }) => command.includes("--replay-user-messages") || command.includes("--input-format"),
  );
