import { dirname } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import { dig, type JsonObject } from "../../schemas/json.ts";
import type { JsonEdit } from "./edit-json.ts";
import { profileFile, readJson } from "./files.ts";

const ONCE = ["hasCompletedOnboarding", "lastOnboardingVersion", "theme", "bypassPermissionsModeAccepted"];
const PER_DIRECTORY = [
  ...["hasTrustDialogAccepted", "hasClaudeMdExternalIncludesWarningShown", "hasClaudeMdExternalIncludesApproved"],
  ...["enabledMcpjsonServers", "disabledMcpjsonServers", "disabledMcpServers"],
];

/** Claude Code fills a new entry with false and empty lists, which are no answer yet. */
const isAnswer = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** Trust given to a directory covers those below it. On Windows the keys have forward slashes. */
function directoriesFrom(dir: string): string[] {
  const key = process.platform === "win32" ? dir.replaceAll("\\", "/") : dir;
  return dirname(dir) === dir ? [key] : [key, ...directoriesFrom(dirname(dir))];
}

function missingAnswers(profile: JsonObject | undefined, sources: readonly unknown[], cwd: string): JsonEdit[] {
  const paths = [
    ...ONCE.map((key) => [key]),
    ...directoriesFrom(cwd).flatMap((dir) => PER_DIRECTORY.map((key) => ["projects", dir, key])),
  ];
  // Once the warning about outside imports has been shown, false is the user's no.
  const declined = (path: string[]) =>
    path[2]?.includes("ExternalIncludes") &&
    dig(profile, ...path.slice(0, 2), "hasClaudeMdExternalIncludesWarningShown");
  return paths
    .filter((path) => !isAnswer(dig(profile, ...path)) && !declined(path))
    .map((path) => ({ path, value: sources.map((source) => dig(source, ...path)).find(isAnswer) }))
    .filter(({ value }) => value !== undefined);
}

/** Gives an account the answers to first-run and trust dialogs that the user gave on its siblings. It replaces none. */
export async function carryAnswers(siblings: readonly Account[], to: Account, cwd: string): Promise<void> {
  const [profile, ...sources] = await Promise.all([to, ...siblings].map((account) => readJson(profileFile(account))));
  if (missingAnswers(profile, sources, cwd).length === 0) return;
  const { editJson } = await import("./edit-json.ts");
  await editJson(profileFile(to), (current) => missingAnswers(current, sources, cwd));
}
