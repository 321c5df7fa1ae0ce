import type { Config } from "../../schemas/config/checked.ts";
import type { Stats, Totals } from "../../schemas/output/stats.ts";
import { membersOf, projectFor } from "../pool/members.ts";
import { type Found, type ScanOptions, scanActivity } from "./activity.ts";

/** A longer gap between two messages is a break. */
const IDLE_MS = 5 * 60_000;
const NO_PROJECT = "(no project)";

class Tally {
  readonly #times = new Map<string, number[]>();
  readonly #counts = { turns: 0, requests: 0, tokens: { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 } };

  add(activity: Found): void {
    const times = this.#times.get(activity.session) ?? [];
    if (times.push(activity.at) === 1) this.#times.set(activity.session, times);
    if (activity.kind === "prompt") {
      this.#counts.turns += 1;
      return;
    }
    this.#counts.requests += 1;
    const { tokens } = this.#counts;
    for (const key of Object.keys(tokens) as (keyof typeof tokens)[]) tokens[key] += activity.tokens[key];
  }

  totals(): Totals {
    let activeMs = 0;
    for (const times of this.#times.values()) {
      for (const [index, at] of times.sort((a, b) => a - b).entries()) {
        const gap = at - (times[index - 1] ?? at);
        if (gap <= IDLE_MS) activeMs += gap;
      }
    }
    return { sessions: this.#times.size, activeMs, ...this.#counts };
  }
}

/** Work belongs to the project that holds its directory, or else to the one project that its account serves. */
function projectNamer(config: Config): (activity: Found) => string {
  const scopes = [undefined, ...config.projects].flatMap((project) =>
    membersOf(config, project).map(({ folder }) => ({ folder, name: project?.name })),
  );
  const byFolder = Map.groupBy(scopes, ({ folder }) => folder);
  const byDir = new Map<string, string | undefined>();
  return ({ cwd, folder }) => {
    if (!byDir.has(cwd)) byDir.set(cwd, cwd ? projectFor(config, cwd)?.name : undefined);
    const served = byFolder.get(folder);
    return byDir.get(cwd) ?? (served?.length === 1 ? served[0]?.name : undefined) ?? NO_PROJECT;
  };
}

const localDay = (at: number) => new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

export interface StatsOptions extends ScanOptions {
  by: Stats["by"];
  /** Count only this project's work. */
  project?: string;
}

export async function sumActivity(config: Config, folders: readonly string[], options: StatsOptions): Promise<Stats> {
  const { by, project, since } = options;
  const projectOf = projectNamer(config);
  const total = new Tally();
  const rows = new Map<string, Tally>();
  if (by === "project")
    for (const { name } of config.projects) if (!project || name === project) rows.set(name, new Tally());
  const add = (name: string, activity: Found) => {
    const tally = rows.get(name) ?? new Tally();
    rows.set(name, tally);
    tally.add(activity);
  };

  // A prompt names no model, so it counts for the one that answers it.
  let unanswered: Found[] = [];
  for await (const activity of scanActivity(folders, options)) {
    if (project && projectOf(activity) !== project) continue;
    total.add(activity);
    if (by === "project") add(projectOf(activity), activity);
    else if (by !== "model") add(by === "day" ? localDay(activity.at) : activity.cwd, activity);
    else if (activity.kind === "prompt") unanswered.push(activity);
    else {
      for (const each of [...unanswered, activity]) if (each.session === activity.session) add(activity.model, each);
      unanswered = [];
    }
  }

  const summed = [...rows].map(([name, tally]) => ({ name, ...tally.totals() }));
  summed.sort((a, b) => (by !== "day" && b.activeMs - a.activeMs) || (a.name < b.name ? -1 : 1));
  return { since, by, rows: summed, total: total.totals() };
}
