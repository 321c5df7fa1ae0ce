import { statSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../../schemas/output/doctor.ts";
import { credentialsFile } from "../../claude/files.ts";
import { entriesIn } from "../../claude/transcripts.ts";
import { shellWord } from "../chain/advice.ts";
import { type Check, fail, info, orOk, warn } from "./check.ts";

const OTHERS = 0o077;
const OTHERS_WRITE = 0o022;

function judgeMode(path: string, forbidden: number, report: typeof fail): Result[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.mode & forbidden) === 0) return [];
  const mode = (stats.mode & 0o777).toString(8);
  const fix = `chmod ${stats.isDirectory() ? 700 : 600} ${shellWord(path)}`;
  return [report(`${path} is open to other users (mode ${mode})`, fix)];
}

export const modesCheck: Check = {
  id: "modes",
  title: "File modes",
  run({ config: { accounts }, paths, platform }) {
    if (platform === "win32") return [info("Not checked: Windows has access lists, not modes")];
    const secrets = new Set([
      ...accounts.map((account) =>
        account.login.kind === "token-file" ? account.login.file : credentialsFile(account),
      ),
      ...entriesIn(paths.secretsDir).map(({ name }) => join(paths.secretsDir, name)),
    ]);
    const own = [paths.configFile, paths.stateDir, paths.storeFile, paths.secretsDir];
    // Claude Code makes its folder readable by all, and guards the login with the file's own mode.
    const folders = new Set(accounts.map(({ folder }) => folder));
    const results = [
      ...[...secrets].flatMap((path) => judgeMode(path, OTHERS, fail)),
      ...own.flatMap((path) => judgeMode(path, OTHERS, warn)),
      ...[...folders].flatMap((path) => judgeMode(path, OTHERS_WRITE, warn)),
    ];
    return orOk(results, "Logins, tokens, config and state are private");
  },
};
