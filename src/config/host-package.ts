import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import which from "which";

/** The `openclaw` on PATH, and a way to find the files that its package exports. */
export function findHost(env: NodeJS.ProcessEnv) {
  const command = which.sync("openclaw", { nothrow: true, path: env.PATH ?? env.Path });
  if (!command) return undefined;
  // A link leads into the package. Windows' .cmd shim stands beside node_modules, and a wrapper script beside lib.
  const real = realpathSync(command);
  const starts = [real, join(dirname(real), "..", "lib", "any")];
  const resolve = (specifier: string): string | undefined => {
    for (const start of starts) {
      try {
        return createRequire(start).resolve(specifier);
      } catch {
        // Not from there.
      }
    }
    return undefined;
  };
  return { command, resolve };
}
