import { Fault, messageOf } from "../../../schemas/fault.ts";
import type { DoctorReport, Result } from "../../../schemas/output/doctor.ts";
import { readOverview } from "../../claude/overview.ts";
import { type Loaded, loadedFrom } from "../../config/load.ts";
import { redact } from "../../config/redact.ts";
import { usualModel } from "../../config/usual-model.ts";
import type { Context } from "../context.ts";
import { accountNamed } from "../load.ts";
import { authProfilesCheck } from "./auth-profiles.ts";
import { type Check, fail, type Scene } from "./check.ts";
import { configCheck, storeCheck } from "./config.ts";
import { directCheck } from "./direct.ts";
import { hostBackendCheck } from "./host.ts";
import { keychainCheck } from "./keychain.ts";
import { identitiesCheck, loginsCheck } from "./logins.ts";
import { modesCheck } from "./modes.ts";
import { overridesCheck } from "./overrides.ts";
import { probesCheck } from "./probes.ts";
import { routingCheck } from "./routing.ts";
import { versionsCheck } from "./versions.ts";

/** In the order shown. */
const CHECKS: Check[] = [
  versionsCheck,
  hostBackendCheck,
  configCheck,
  storeCheck,
  modesCheck,
  overridesCheck,
  loginsCheck,
  identitiesCheck,
  keychainCheck,
  routingCheck,
  authProfilesCheck,
  directCheck,
];

const failureOf = (error: unknown) =>
  error instanceof Fault ? fail(error.message, error.next) : fail(`Could not be checked: ${messageOf(error)}`);

/** One check's error takes no other down. Programs' messages are quoted, so anything like a secret is hidden. */
async function runCheck({ id, title, run }: Check, scene: Scene): Promise<DoctorReport["checks"]> {
  const results = await (async () => run(scene))().catch((error) => [failureOf(error)]);
  return results.length > 0 ? [{ id, title, results: redact(results) as Result[] }] : [];
}

/** With a config that cannot be read, the checks that need none still run. */
function plan(context: Context): { loaded: Loaded; checks: Check[]; isReadable: boolean } {
  try {
    return { loaded: context.load(), checks: CHECKS, isReadable: true };
  } catch (error) {
    const checks = [versionsCheck, hostBackendCheck, { ...configCheck, run: () => [failureOf(error)] }, storeCheck];
    return { loaded: loadedFrom({}, context.paths), checks, isReadable: false };
  }
}

/** `probe` is true for every account and the pool, or the name of one account. */
export async function examine(context: Context, probe: string | boolean = false): Promise<DoctorReport> {
  const { loaded, checks, isReadable } = plan(context);
  const look = async (): Promise<Scene> => {
    const viewpoint = { usualModel: usualModel(loaded) };
    const overview = await readOverview(context.store, loaded.config, context.now(), viewpoint);
    return { ...context, ...loaded, overview, platform: process.platform };
  };
  const named = isReadable && typeof probe === "string" ? await accountNamed(loaded, probe) : undefined;
  // The turns come first, so that the other checks see what they proved.
  const live = probe ? await runCheck(probesCheck(named), await look()) : [];
  const scene = await look();
  const all = [...(await Promise.all(checks.map((check) => runCheck(check, scene)))).flat(), ...live];
  return { ok: all.every(({ results }) => results.every(({ level }) => level !== "fail")), checks: all };
}
