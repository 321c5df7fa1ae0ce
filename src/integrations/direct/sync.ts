import type { Account } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { asList, dig } from "../../../schemas/json.ts";
import type { DirectOutput } from "../../../schemas/output/direct.ts";
import { editConfig, refuseReadOnly } from "../../config/edit/apply.ts";
import { type Place, type Plan, planEdits } from "../../config/edit/plan.ts";
import { type Edit, inBlock, set } from "../../config/edit/steps.ts";
import type { Loaded } from "../../config/load.ts";
import { blockOf } from "../../config/read.ts";
import type { Store } from "../../pool/store/index.ts";
import { agentAuths, type ClaudeCli, claudeCliMode, claudeCliPayer, needsConsent, sideBilling } from "./claude-cli.ts";
import type { Host } from "./host.ts";
import { type AuthStore, PROVIDER, readAuth, updateAuth } from "./host-auth.ts";
import { directMembers, isOurs, orderIn, rankAccounts, setOrder } from "./order.ts";
import { applyProfiles, isChange, planProfiles } from "./profiles.ts";

/** What the user asked for one account. With neither key, it leaves the route. */
export type Choice = Pick<Account, "id" | "direct" | "directProfile">;

export interface Syncing extends Place {
  host: Host;
  store: Store;
  now: () => number;
  choices: readonly Choice[];
  claudeCli?: ClaudeCli;
  dryRun?: boolean;
}

function accountEdits({ hostConfig }: Loaded, choices: readonly Choice[]): Edit[] {
  const entries = asList(dig(blockOf(hostConfig), "accounts"));
  return choices.flatMap(({ id, direct, directProfile }) => {
    const index = entries.findIndex((entry) => dig(entry, "id") === id);
    return Object.entries({ direct, directProfile }).map(([key, value]) => set(inBlock("accounts", index, key), value));
  });
}

/** An agent's own profiles are not in the shared order, so its claude-cli could lose the one that it bills. */
function checkPayers({ host: { sdk }, paths }: Syncing, { hostConfig }: Loaded, before: AuthStore, after: AuthStore) {
  const side =
    Object.keys(after.profiles).some((id) => isOurs(id) && !before.profiles[id]) && sideBilling(hostConfig, paths);
  if (side) throw needsConsent(side);
  for (const { agent, auth } of agentAuths(sdk, hostConfig, paths)) {
    const hasOwnOrder = String(auth.order?.[PROVIDER]) !== String(before.order?.[PROVIDER]);
    const then = { profiles: { ...auth.profiles, ...after.profiles }, order: (hasOwnOrder ? auth : after).order };
    const [from, to] = [auth, { ...auth, ...then }].map((store) => claudeCliPayer(sdk, hostConfig, store));
    if (from !== to) throw needsConsent(`claude-cli would bill ${to} in place of ${from}, for the agent ${agent}`);
  }
}

/** Everything is checked before anything is written. The config comes last, since it makes the gateway reload. */
export async function syncDirect(syncing: Syncing): Promise<{ report: DirectOutput; plan: Plan; backups: string[] }> {
  const { host, store, now, choices, dryRun } = syncing;
  const edits = (loaded: Loaded) => [
    ...accountEdits(loaded, choices),
    set(inBlock("claudeCliFollowsDirect"), (syncing.claudeCli ?? claudeCliMode(loaded.config)) === "follow"),
  ];
  const plan = planEdits(syncing, edits);
  const { config } = plan.result;
  const members = directMembers(config);
  const stray = choices.find(
    ({ id, ...keys }) => (keys.direct || keys.directProfile) && !members.some((own) => own.id === id),
  );
  if (stray) throw new Fault(`${stray.id} is not in the pool, or a project keeps it`, { next: "multi-clawd list" });

  const before = readAuth(host.sdk);
  const steps = await planProfiles(config, before);
  if (steps.length + choices.length === 0) {
    throw new Fault("No account is on the direct route yet", { call: true, next: "multi-clawd direct sync <account>" });
  }
  const ranked = rankAccounts(store, plan.result, now());
  const apply = (target: AuthStore) => {
    applyProfiles(target, steps);
    return setOrder(host.sdk, target, ranked, plan.result) || steps.some(isChange);
  };
  const after = structuredClone(before);
  const changesAuth = apply(after);
  const claudeCli = claudeCliMode(config);
  if (claudeCli === "own") checkPayers(syncing, plan.result, before, after);

  if (!dryRun && plan.steps.length > 0) refuseReadOnly(syncing);
  const writesAuth = changesAuth && !dryRun;
  if (writesAuth) await updateAuth(host.sdk, apply);
  const gatewayTold = writesAuth ? await host.refreshGateway(plan.result.hostConfig) : undefined;
  const backups = dryRun ? [] : editConfig(syncing, edits).backups;
  const report = {
    steps: steps.map(({ profile, account, action }) => ({ profile, account, action })),
    order: orderIn(after),
    claudeCli,
    written: writesAuth || (!dryRun && plan.steps.length > 0),
    gatewayTold,
  };
  return { report, plan, backups };
}
