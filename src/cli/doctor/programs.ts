import { runProcess } from "../../claude/run-process.ts";
import type { Context } from "../context.ts";

/** Runs a program in the user's own environment. */
export const ask = ({ env }: Pick<Context, "env">, argv: readonly [string, ...string[]], timeoutMs = 60_000) =>
  runProcess(argv, { env: env as Record<string, string>, timeoutMs });

/** The first line of what a failed program said. */
export const complaintOf = ({ code, stdout, stderr }: Awaited<ReturnType<typeof ask>>) =>
  `${stderr}\n${stdout}`.trim().split("\n", 1)[0]?.slice(0, 300) ||
  (code === null ? "it did not finish" : `it exited with ${code}`);
