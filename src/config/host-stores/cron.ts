import { join } from "node:path";
import { asList, asText, dig, parseObject } from "../../../schemas/json.ts";
import type { Paths } from "../paths.ts";
import { stateDatabase } from "./places.ts";
import type { HostReader } from "./reader.ts";

export interface CronJob {
  id: string;
  name?: string;
  agent?: string;
  enabled: boolean;
  model?: string;
  /** Absent when the job uses its agent's. */
  fallbacks?: string[];
}

function jobOf(job: unknown): CronJob {
  const fallbacks = dig(job, "payload", "fallbacks");
  return {
    id: asText(dig(job, "id") ?? dig(job, "jobId")) ?? "",
    name: asText(dig(job, "name")),
    agent: asText(dig(job, "agentId")),
    enabled: dig(job, "enabled") !== false,
    model: asText(dig(job, "payload", "model")),
    fallbacks: Array.isArray(fallbacks) ? fallbacks.flatMap((ref) => asText(ref) ?? []) : undefined,
  };
}

/** From the host's database, and from the file that older hosts used. */
export function readCronJobs(reader: HostReader, paths: Paths): CronJob[] {
  const file = stateDatabase(paths);
  const rows = reader.rows<[string, string]>(file, "SELECT job_id, job_json FROM cron_jobs") ?? [];
  const jobs = rows.flatMap(([id, json]) => {
    const job = parseObject(json);
    if (!job) reader.unread.push({ file, cause: `the cron job ${id} is not JSON` });
    return job ? [{ ...jobOf(job), id }] : [];
  });
  const known = new Set(jobs.map(({ id }) => id));
  const older = asList(dig(reader.json(join(paths.openclawDir, "cron", "jobs.json")), "jobs")).map(jobOf);
  return [...jobs, ...older.filter(({ id }) => !known.has(id))];
}
