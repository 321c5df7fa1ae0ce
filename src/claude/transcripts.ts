import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { ifMissing } from "../../schemas/fault.ts";

export interface Transcript {
  sessionId: string;
  /** The account's folder, and the name of the project's directory under its `projects/`. */
  folder: string;
  slug: string;
  file: string;
  stats: Stats;
}

export const isSessionId = (text: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** Claude Code's directory name for a real path. It cuts and hashes long ones, so this is only where to look first. */
export const slugOf = (cwd: string) => cwd.replace(/[^A-Za-z0-9]/g, "-");

export function entriesIn(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch (error) {
    return ifMissing<Dirent[]>([])(error);
  }
}

function transcriptAt(folder: string, slug: string, sessionId: string): Transcript[] {
  const file = join(folder, "projects", slug, `${sessionId}.jsonl`);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? [{ sessionId, folder, slug, file, stats }] : [];
  } catch {
    // One account's unreadable folder must not hide the copies in the others.
    return [];
  }
}

/** The latest copy of a conversation's transcript in any of these folders. */
export function findTranscript(folders: readonly string[], sessionId: string, cwd?: string): Transcript | undefined {
  if (sessionId !== basename(sessionId)) return undefined;
  const likely = cwd ? folders.flatMap((folder) => transcriptAt(folder, slugOf(cwd).slice(0, 255), sessionId)) : [];
  const anywhere = () =>
    folders.flatMap((folder) =>
      entriesIn(join(folder, "projects")).flatMap(({ name }) => transcriptAt(folder, name, sessionId)),
    );
  // Transcripts only grow, so of two copies the longer is the later, whatever the clock did.
  return (likely.length > 0 ? likely : anywhere()).sort((a, b) => b.stats.size - a.stats.size)[0];
}

/** The transcripts of one working directory in one folder that were written since a time, the latest first. */
export async function recentTranscripts(folder: string, cwd: string, since: number): Promise<Transcript[]> {
  const slug = slugOf(cwd).slice(0, 255);
  const dir = join(folder, "projects", slug);
  const found: Transcript[] = [];
  for (const name of await readdir(dir).catch(ifMissing([]))) {
    const file = join(dir, name);
    const stats = name.endsWith(".jsonl") && (await stat(file).catch(ifMissing(undefined)));
    if (stats && stats.mtimeMs >= since) found.push({ sessionId: basename(name, ".jsonl"), folder, slug, file, stats });
  }
  return found.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
}
