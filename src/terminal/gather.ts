import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Account } from "../../schemas/config/checked.ts";
import { ifMissing } from "../../schemas/fault.ts";
import { flagValue, hasFlag } from "../claude/arguments.ts";
import { handOver } from "../claude/handover.ts";
import { entriesIn, findTranscript, isSessionId, slugOf, type Transcript } from "../claude/transcripts.ts";
import type { Run } from "./run.ts";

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

type Gatherer = Pick<Run, "picker" | "world">;

/** Of a conversation that we never ran, the account is noted first, as its copies will no longer tell. */
async function bring({ picker, world }: Gatherer, transcripts: readonly Transcript[], to: Account): Promise<string[]> {
  const { seats } = world.store;
  const ids = transcripts.map(({ sessionId }) => sessionId);
  const known = new Set(seats.accountsOf(ids).map(({ conversation }) => conversation));
  for (const transcript of transcripts) {
    const { sessionId, folder } = transcript;
    const holder = picker.config.accounts.find((account) => account.folder === folder);
    if (holder && !known.has(sessionId)) seats.found(sessionId, holder.id, world.now());
    await handOver(transcript, to.folder).catch(ifMissing(undefined));
  }
  return ids;
}

/** Shares a directory's latest conversations with an account, so that Claude Code itself can find them there. */
export async function gatherRecent(run: Gatherer, from: readonly Account[], to: Account, count = FOR_LIST) {
  const copies = [to, ...from].flatMap(({ folder }) => transcriptsOf(folder, run.world.cwd));
  const latest = [...Map.groupBy(copies, ({ sessionId }) => sessionId).values()]
    .map((own) => own.reduce((best, copy) => (copy.stats.size > best.stats.size ? copy : best)))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  return bring(run, latest.slice(0, count), to);
}

/** Brings an account whatever conversations the run's arguments could mean, and returns their ids. */
export async function gatherFor(run: Run, to: Account): Promise<string[]> {
  const { args, picker, world } = run;
  const id = flagValue(args, "--resume") ?? "";
  if (isSessionId(id)) {
    const folders = [to, ...picker.members()].map(({ folder }) => folder);
    const transcript = findTranscript(folders, id, world.cwd);
    return transcript ? bring(run, [transcript], to) : [];
  }
  if (hasFlag(args, "--resume", "--from-pr")) return gatherRecent(run, picker.members(), to);
  if (!hasFlag(args, "--continue")) return [];
  return (await gatherRecent(run, picker.members(), to, FOR_CONTINUE)).slice(0, 1);
}
