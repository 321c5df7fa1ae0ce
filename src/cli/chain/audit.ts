import type { ChainReport } from "../../../schemas/output/chain.ts";
import { readCronJobs } from "../../config/host-stores/cron.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { readSessionPins } from "../../config/host-stores/session-pins.ts";
import type { Loaded } from "../../config/load.ts";
import type { Paths } from "../../config/paths.ts";
import { auditConfig } from "./in-config.ts";
import { auditCron, auditPins } from "./in-stores.ts";

/** Every Claude ref that bypasses the pool: in the config, in cron jobs and in session pins. */
export function auditChain(loaded: Loaded, paths: Paths): ChainReport {
  const reader = new HostReader();
  const { count, findings } = auditConfig(loaded);
  const jobs = readCronJobs(reader, paths);
  const pins = readSessionPins(reader, loaded.hostConfig, paths);
  const inJobs = jobs.reduce((sum, { model, fallbacks = [] }) => sum + (model ? 1 : 0) + fallbacks.length, 0);
  return {
    pool: loaded.config.pool?.id,
    checked: { config: count, cron: inJobs, session: pins.length },
    findings: [...findings, ...auditCron(jobs, loaded), ...auditPins(pins, loaded)],
    notChecked: reader.unread,
  };
}

export const faultsIn = ({ findings }: ChainReport) => findings.filter(({ severity }) => severity === "fault");
