import { readCronJobs } from "../../config/host-stores/cron.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { readSessionPins } from "../../config/host-stores/session-pins.ts";
import type { Context } from "../context.ts";
import { warn } from "../print.ts";

/** Cron jobs and session pins are in the host's own stores, which we only read, so the user has to change them. */
export function warnOfStoredRefs({ paths, load }: Context, goneIds: readonly string[]): void {
  const reader = new HostReader();
  const isGone = (ref = "") => goneIds.includes(ref.split("/")[0]?.toLowerCase() ?? "");
  const jobs = readCronJobs(reader, paths).filter(({ model, fallbacks = [] }) => [model, ...fallbacks].some(isGone));
  const pins = readSessionPins(reader, load().hostConfig, paths).filter(({ ref }) => isGone(ref));
  const gone = goneIds.join(" or ");
  if (jobs.length > 0)
    warn(
      `Cron jobs still name ${gone}: ${jobs.map(({ id }) => id).join(", ")}. Use \`openclaw cron edit <id> --model\`.`,
    );
  if (pins.length > 0) warn(`Sessions pinned to ${gone}: ${pins.length}. Send \`/model default\` in each.`);
}
