import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import about from "../../package.json" with { type: "json" };
import { ROOT } from "./home.ts";

const FOLDER = join(ROOT, ".tools");
export const TARBALL = join(FOLDER, `${about.name}-${about.version}.tgz`);

/** Builds dist/ and packs it, as a user would. */
export async function pack(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  await execa("npm", ["pack", "--pack-destination", FOLDER], { cwd: ROOT });
}

/** Vitest's global set-up. */
export default pack;
