import { DECLARED_IDS } from "../../../schemas/catalog.ts";
import { dig } from "../../../schemas/json.ts";
import type { Result } from "../../../schemas/output/doctor.ts";
import { allowlistsOf, allows } from "../../config/allowlists.ts";
import { pathText } from "../../config/edit/steps.ts";
import { findHost } from "../../config/host-package.ts";
import { listModelEntries, listSelectors } from "../../config/model-refs.ts";
import { isForTerminalOnly, needsPlugin } from "../../config/plugin-use.ts";
import { usualModel } from "../../config/usual-model.ts";
import { when } from "../../pool/describe.ts";
import { auditChain, faultsIn } from "../chain/audit.ts";
import { counted } from "../views/chain.ts";
import { type Check, fail, ok, type Scene, warn } from "./check.ts";

function poolResults({ overview: { pool, at, accounts }, config }: Scene): Result[] {
  if (!pool) return config.accounts.length > 0 ? [warn("There is no pool", "multi-clawd setup")] : [];
  const { seats, serving } = pool.capacity;
  if (seats === 0) return [fail(`Pool ${pool.id} has no accounts`, "multi-clawd setup")];
  const lone =
    seats === 1 ? [warn(`Pool ${pool.id} has one seat, so a limit has nowhere to go`, "multi-clawd add")] : [];
  if (pool.next) return [ok(`Pool ${pool.id}: ${serving} of ${seats} can serve; ${pool.next} is next`), ...lone];
  const returns = accounts.flatMap(({ pooled, status }) => (pooled ? (status.until ?? []) : []));
  const back = returns.length > 0 ? `; the first is back ${when(Math.min(...returns), at)}` : "";
  // Spent quota is no fault of the set-up.
  const report = back || serving > 0 ? warn : fail;
  return [report(`No account of pool ${pool.id} can serve the next turn${back}`, "multi-clawd explain"), ...lone];
}

function chainResults(scene: Scene): Result[] {
  const report = auditChain(scene, scene.paths);
  const faults = faultsIn(report);
  const unread = report.notChecked.map(({ file, cause }) => warn(`Not checked: ${file}: ${cause}`, "openclaw doctor"));
  const [first] = faults;
  if (!first) return unread.length > 0 || !report.pool ? unread : [ok("No Claude ref bypasses the pool")];
  const message = `${counted(faults.length, "fault")} in the model refs; the first is ${first.ref} at ${first.location}`;
  const isFixable = faults.some(({ fixable }) => fixable);
  return [isFixable ? fail(message, "multi-clawd chain --fix") : warn(message, "multi-clawd chain"), ...unread];
}

/** The host's settings without which a ref to one of our backends is refused. */
function wiringResults(scene: Scene): Result[] {
  const { hostConfig, config } = scene;
  const setup = "multi-clawd setup";
  const named = new Set(listSelectors(hostConfig).flatMap(({ refs }) => refs.map(({ provider }) => provider)));
  const undeclared = [config.pool, ...config.accounts]
    .flatMap((ours) => ours?.id ?? [])
    .filter((id) => named.has(id) && !DECLARED_IDS.includes(id) && !dig(hostConfig, "models", "providers", id))
    .map((id) => fail(`A chain names ${id}, which OpenClaw refuses until models.providers.${id} exists`, setup));
  const pool = config.pool?.id;
  if (pool === undefined) return undeclared;
  if (!named.has(pool)) return [...undeclared, warn(`No model setting of OpenClaw names ${pool}`, setup)];
  const ref = `${pool}/${usualModel(scene)}`;
  const refusing = allowlistsOf(hostConfig).filter((list) => !allows(list, ref));
  const hasRuntime = listModelEntries(hostConfig).some(
    ({ provider, path }) => provider === pool && dig(hostConfig, ...path, "agentRuntime", "id") === pool,
  );
  return [
    ...undeclared,
    ...refusing.map(({ path }) => warn(`${pathText(path)} leaves out ${ref}, so /model and --model refuse it`, setup)),
    ...(hasRuntime ? [] : [warn(`/btw fails until agents.defaults.models["${pool}/*"] has its agentRuntime`, setup)]),
  ];
}

export const routingCheck: Check = {
  id: "routing",
  title: "Routing",
  run: (scene) => [
    ...poolResults(scene),
    ...(needsPlugin(scene) || (findHost(scene.env) && !isForTerminalOnly(scene, scene.paths))
      ? [...chainResults(scene), ...wiringResults(scene)]
      : []),
  ],
};
