import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import { ifMissing } from "../../schemas/fault.ts";
import { type Argument, flagValue, hasFlag } from "../claude/arguments.ts";
import { handOver } from "../claude/handover.ts";
import { entriesIn, findTranscript, isSessionId, slugOf, type Transcript } from "../claude/transcripts.ts";

/** Claude Code cuts a longer slug here, and adds a hash. */
const MAX_SLUG = 200;
/** How many of a directory's latest conversations `-c`, and the list that `/resume` shows, can find on any account. */
const FOR_CONTINUE = 20;
const FOR_LIST = 200;

function transcriptsOf(folder: string, cwd: string): Transcript[] {
  const own = slugOf(cwd);
  const all = () => entriesIn(join(folder, "projects")).map(({ name }) => name);
  const slugs = own.length <= MAX_SLUG ? [own] : all().filter((name) => name.startsWith(own.slice(0, MAX_SLUG)));
  return slugs.flatMap((slug) =>
    entriesIn(join(folder, "projects", slug)).flatMap(({ name, parentPath }) => {
      const [sessionId, file] = [basename(name, ".jsonl"), join(parentPath, name)];
      const stats = name.endsWith(".jsonl") && statSync(file, { throwIfNoEntry: false });
      return stats ? [{ sessionId, folder, slug, file, stats }] : [];
    }),
  );
}

/** Shares a directory's latest conversations with an account, so that Claude Code itself can find them there. */
export async function gatherRecent(from: readonly Account[], to: Account, cwd: string, count = FOR_LIST) {
  const copies = [to, ...from].flatMap(({ folder }) => transcriptsOf(folder, cwd));
  const latest = [...Map.groupBy(copies, ({ sessionId }) => sessionId).values()]
    .map((own) => own.reduce((best, copy) => (copy.stats.size > best.stats.size ? copy : best)))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  for (const transcript of latest.slice(0, count)) await handOver(transcript, to.folder).catch(ifMissing(undefined));
}

/** Brings an account whatever conversation these arguments could mean. */
export async function gatherFor(args: readonly Argument[], from: readonly Account[], to: Account, cwd: string) {
  const id = flagValue(args, "--resume") ?? "";
  if (isSessionId(id)) {
    const folders = [to, ...from].map(({ folder }) => folder);
    const transcript = findTranscript(folders, id, cwd);
    if (transcript) await handOver(transcript, to.folder);
  } else if (hasFlag(args, "--resume", "--from-pr")) await gatherRecent(from, to, cwd);
  else if (hasFlag(args, "--continue")) await gatherRecent(from, to, cwd, FOR_CONTINUE);
}
