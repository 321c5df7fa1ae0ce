interface RunOptions {
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  cwd?: string;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/**
 * Runs a program to its end; `code` is null when it was killed or never started. The plugin passes the host's own
 * runner, so that its bundle starts no process itself. Everything else passes `runProcess`.
 */
export type Run = (
  argv: readonly [string, ...string[]],
  options: RunOptions,
) => Promise<{ code: number | null; stdout: string; stderr: string }>;
