import { existsSync } from "node:fs";
import type { Account } from "../../../schemas/config/checked.ts";
import type { Result } from "../../../schemas/output/doctor.ts";
import { credentialsFile, usesToken } from "../../claude/files.ts";
import { keychainService } from "../../claude/keychain.ts";
import { about, type Check, fail, ok, type Scene, warn } from "./check.ts";
import { ask } from "./programs.ts";

const NOT_FOUND = 44;

async function storesOf(scene: Scene, account: Account): Promise<Result> {
  const service = keychainService(account);
  const [entry, file] = [`the Keychain entry "${service}"`, credentialsFile(account)];
  // Without -w this reads only the entry's attributes, so it neither prompts nor sees the login.
  const { code } = await ask(scene, ["security", "find-generic-password", "-s", service]);
  if (code !== 0 && code !== NOT_FOUND) return warn(`${entry} could not be looked up`, "security unlock-keychain");
  if (code === 0 && existsSync(file)) {
    const reads = "Claude Code reads the Keychain, and the file only where the Keychain is locked, as over SSH";
    return warn(`has a login in both ${entry} and ${file}. ${reads}`, `multi-clawd login ${account.id} if it fails`);
  }
  if (code === 0) return ok(`Claude Code reads ${entry}`);
  return existsSync(file)
    ? ok(`Claude Code reads ${file}, as the Keychain has no entry "${service}"`)
    : (account.enabled ? fail : warn)(`has no login in ${entry} or in ${file}`, `multi-clawd login ${account.id}`);
}

/** Only lists. A rotating login that is copied or moved logs itself out. */
export const keychainCheck: Check = {
  id: "credential-stores",
  title: "Credential stores",
  run(scene) {
    const stored = scene.config.accounts.filter((account) => scene.platform === "darwin" && !usesToken(account));
    return Promise.all(stored.map(async (account) => about(account.id, await storesOf(scene, account))));
  },
};
