import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Account, Config } from "../../schemas/config/checked.ts";
import { credentialsFile } from "../claude/files.ts";
import { readIdentity } from "../claude/identity.ts";
import { entriesIn } from "../claude/transcripts.ts";
import type { Place } from "../config/edit/plan.ts";
import type { Identity } from "../pool/evidence.ts";
import { type Addition, realPath, sourceOf } from "./add.ts";

export interface FoundLogin {
  path: string;
  addition: Addition;
  identity?: Identity;
}

const pathsIn = (folder: string, fits: RegExp) =>
  entriesIn(folder)
    .filter(({ name }) => fits.test(name))
    .map(({ name }) => join(folder, name))
    .sort();

/** On macOS the Keychain holds the credential, so an identity alone counts. */
async function storedLogin(folder: string, native: boolean): Promise<FoundLogin[]> {
  const account: Account = { id: "", enabled: true, folder, login: { kind: native ? "native" : "folder" } };
  const identity = await readIdentity(account, 0);
  if (!identity && !existsSync(credentialsFile(account))) return [];
  const addition = native ? { native } : { configDir: folder, label: basename(folder).replace(/^\.claude-/, "") };
  return [{ path: folder, identity, addition }];
}

/** The login folders on this machine that are not accounts yet. They are used where they are, and never copied. */
export async function findLogins(place: Place, config: Config): Promise<FoundLogin[]> {
  const { home } = place.paths;
  const folders = [
    join(home, ".claude"),
    ...pathsIn(home, /^\.claude-/),
    ...pathsIn(join(home, ".claude-clients"), /./),
    ...(place.env.CLAUDE_CONFIG_DIR ? [resolve(place.env.CLAUDE_CONFIG_DIR)] : []),
  ];
  // A folder that cannot be read holds no login that we could use.
  const stored = await Promise.all(folders.map((folder, index) => storedLogin(folder, index === 0).catch(() => [])));
  const seen = new Set(config.accounts.flatMap((account) => [sourceOf(account), realPath(account.folder)]));
  return stored.flat().filter(({ path }) => !seen.has(realPath(path)) && seen.add(realPath(path)));
}
