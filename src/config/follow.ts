import { statSync } from "node:fs";
import { codeOf, messageOf } from "../../schemas/fault.ts";
import { checkConfig } from "./check.ts";
import type { Loaded } from "./load.ts";
import type { Paths } from "./paths.ts";
import { blockOf, readAuthored, readSource } from "./read.ts";
import { substitute } from "./variables.ts";

export type Checked = Omit<Loaded, "hostConfig">;

function stampOf(file: string): unknown {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch (error) {
    return codeOf(error);
  }
}

/**
 * Returns a function that gives the config block as it is on disk now, for one `stat` of openclaw.json and of each
 * include. `first` stands until the file has a block, and the last good one while the file is missing or broken.
 */
export function followConfig(paths: Paths, env: NodeJS.ProcessEnv, first: Checked, warn: (message: string) => void) {
  let latest = first;
  let stamps: [file: string, stamp: unknown][] = [[paths.configFile, undefined]];
  const read = (file: string) => {
    // Taken first, so that a write during the reading shows as a change.
    stamps.push([file, stampOf(file)]);
    return readSource(file);
  };
  return (): Checked => {
    if (stamps.every(([file, stamp]) => stampOf(file) === stamp)) return latest;
    stamps = [];
    try {
      const block = blockOf(substitute(readAuthored(paths.configFile, read), env));
      if (block !== undefined || latest !== first) latest = checkConfig(block, paths);
    } catch (error) {
      warn(`${messageOf(error)}; the last good config stands`);
    }
    return latest;
  };
}
