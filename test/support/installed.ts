import { join } from "node:path";
import type { Home } from "./home.ts";
import { TARBALL } from "./package.ts";

/** Installs the packed tarball globally under this home, as a user would, and returns the path of its command. */
export async function installCommand(home: Home): Promise<string> {
  const prefix = join(home.dir, "npm");
  const result = await home.run("npm", ["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", TARBALL]);
  if (result.failed) throw new Error(result.message);
  return join(prefix, "bin", "multi-clawd");
}
