import type { Config } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import type { HermesOutput } from "../../../schemas/output/hermes.ts";
import { type Plan, planSync } from "./plan.ts";
import { type Caller, callHermes, setStrategy } from "./python.ts";
import { accountOf, authFile, isOurs, type Row, readRows } from "./rows.ts";

export interface SyncOptions {
  dryRun?: boolean;
  strategy?: string;
  hideRootRows?: boolean;
}

async function survey(config: Config, caller: Caller) {
  const { profile, home, python } = caller.hermes;
  const rows = await readRows(home);
  const plan = await planSync(config, rows);
  const strategy = await callHermes(caller, { write: [], remove: [] });
  const otherRows = rows.filter((row) => !isOurs(row)).length;
  const report = { profile, authFile: authFile(home), python, strategy, steps: plan.steps, otherRows };
  return { rows, plan, report: { ...report, written: false, problems: [] } satisfies HermesOutput };
}

/** A profile with no rows of its own uses the root's, and its first row hides them all. */
async function refuseToHide({ hermes }: Caller, rows: readonly Row[], { write }: Plan): Promise<void> {
  if (hermes.home === hermes.root || rows.length > 0 || write.length === 0) return;
  const hidden = (await readRows(hermes.root)).filter((row) => !isOurs(row)).length;
  if (hidden === 0) return;
  throw new Fault(
    `The profile ${hermes.profile} uses ${hidden} Anthropic credential(s) of the default profile, which rows of its own would hide`,
    { next: `multi-clawd hermes sync --profile default, or --profile ${hermes.profile} --hide-root-rows` },
  );
}

async function readBack({ hermes }: Caller, before: readonly Row[], { write, remove }: Plan): Promise<void> {
  const after = new Map((await readRows(hermes.home)).map((row) => [row.id, row]));
  const wrong = [
    ...write.filter(({ id, access_token }) => after.get(id)?.access_token !== access_token),
    ...before.filter(({ id }) => after.has(id) === remove.includes(id)),
  ];
  if (wrong.length === 0) return;
  const ids = [...new Set(wrong.map(({ id }) => id))].join(", ");
  throw new Fault(`${authFile(hermes.home)} is not as expected after the write: ${ids}`, { next: "hermes auth list" });
}

export async function syncHermes(config: Config, caller: Caller, options: SyncOptions): Promise<HermesOutput> {
  const { rows, plan, report } = await survey(config, caller);
  if (!options.hideRootRows) await refuseToHide(caller, rows, plan);
  const strategy = options.strategy ?? report.strategy;
  if (options.dryRun) return { ...report, strategy };
  const changesRows = plan.write.length + plan.remove.length > 0;
  if (changesRows) {
    await callHermes(caller, plan);
    await readBack(caller, rows, plan);
  }
  if (strategy !== report.strategy) await setStrategy(caller, strategy);
  return { ...report, strategy, written: changesRows || strategy !== report.strategy };
}

/** Changes nothing. */
export async function examineHermes(config: Config, caller: Caller): Promise<HermesOutput> {
  const { rows, plan, report } = await survey(config, caller);
  const ours = rows.filter(isOurs);
  // Hermes takes turns by rewriting the priorities.
  const isRotation = (reason?: string) => report.strategy === "round_robin" && reason === "new place";
  const problems = [
    ...plan.steps.flatMap(({ account, action, reason }) => {
      if (action === "keep" || isRotation(reason)) return [];
      if (action !== "skip") return [`${account} is out of step; run \`multi-clawd hermes sync\` to ${action} it`];
      return ours.some((row) => accountOf(row) === account) ? [`${account} cannot be compared: ${reason}`] : [];
    }),
    ...ours
      .filter((row) => row.last_status === "dead" || (row.last_status === "exhausted" && row.last_error_code === 401))
      .map((row) => `Hermes found ${accountOf(row)}'s token rejected; run \`multi-clawd login ${accountOf(row)}\``),
  ];
  return { ...report, problems };
}
