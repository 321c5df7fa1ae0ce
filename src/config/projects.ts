import { existsSync, realpathSync } from "node:fs";
import type { ProjectConfig } from "../../schemas/config/project.ts";
import { asText, dig } from "../../schemas/json.ts";

const textsOf = (value: unknown) => [value].flat().flatMap((item) => asText(item) ?? []);

/**
 * What still holds of a faulty project. Leaving it out, like any other faulty entry, would put a client's work on the
 * pool and a client's accounts at everyone's service.
 */
export function fenceOf(raw: unknown, index: number): ProjectConfig {
  const name = /[a-z0-9][a-z0-9_-]{0,63}/.exec(asText(dig(raw, "name"))?.toLowerCase().replace(/\s+/g, "-") ?? "")?.[0];
  return {
    name: name ?? `project-${index + 1}`,
    dirs: textsOf(dig(raw, "dirs") ?? dig(raw, "dir")),
    accounts: textsOf(dig(raw, "accounts")),
  };
}

/** On macOS a path may be typed in any case, and only the system's own call gives the one that a process sees. */
export const realDir = (dir: string) =>
  existsSync(dir) ? (process.platform === "darwin" ? realpathSync.native : realpathSync)(dir) : dir;
