import { copyFile, link, mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { ifMissing } from "../../schemas/fault.ts";
import type { Transcript } from "./transcripts.ts";

/** Makes `to` the same file as `from`, in one step, or a copy where a hard link cannot be made. */
async function share(from: string, to: string): Promise<void> {
  const [source, target] = await Promise.all([stat(from), stat(to).catch(ifMissing(undefined))]);
  if (target && target.size >= source.size) return;
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  const staged = `${to}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    await link(from, staged).catch(() => copyFile(from, staged));
    await rename(staged, to);
  } finally {
    await rm(staged, { force: true });
  }
}

/**
 * Gives another account's folder a conversation: its transcript, subagents, stored tool results and file checkpoints.
 * Nothing is removed from the folder it came from. Returns the transcript's path in the new folder.
 */
export async function handOver(transcript: Transcript, toFolder: string): Promise<string> {
  const { folder, slug, sessionId, file } = transcript;
  const target = (path: string) => join(toFolder, relative(folder, path));
  if (toFolder === folder) return file;
  for (const dir of [join(folder, "projects", slug, sessionId), join(folder, "file-history", sessionId)]) {
    const entries = await readdir(dir, { recursive: true, withFileTypes: true }).catch(ifMissing([]));
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    for (const path of files) await share(path, target(path)).catch(ifMissing(undefined));
  }
  await share(file, target(file));
  return target(file);
}
