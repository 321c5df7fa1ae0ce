import type { Account } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { asList, dig } from "../../../schemas/json.ts";
import type { DirectOutput } from "../../../schemas/output/direct.ts";
import { editConfig } from "../../config/edit/apply.ts";
import { type Place, type Plan, planEdits } from "../../config/edit/plan.ts";
import { type Edit, inBlock, remove, set } from "../../config/edit/steps.ts";
import type { Loaded } from "../../config/load.ts";
import { blockOf } from "../../config/read.ts";
import type { Store } from "../../pool/store/index.ts";
import { type ClaudeCli, claudeCliMode, claudeCliPayer, OWN_ORDER } from "./claude-cli.ts";
import type { Host } from "./host.ts";
import { type AuthStore, PROVIDER, readAuth, updateAuth } from "./host-auth.ts";
import { directMembers, orderFor, rankAccounts, setOrder } from "./order.ts";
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

function claudeCliEdits(mode: ClaudeCli): Edit[] {
  const follows = inBlock("claudeCliFollowsDirect");
  return mode === "own" ? [set(OWN_ORDER, []), remove(follows)] : [remove(OWN_ORDER), set(follows, true)];
}

/** claude-cli keeps the native login unasked only where that is what it bills today. */
function defaultMode({ host, paths }: Syncing, loaded: Loaded): ClaudeCli {
  const payer = claudeCliPayer(host.sdk, loaded, paths);
  if (!payer) return "own";
  throw new Fault(`claude-cli now bills the profile ${payer}, and the direct route would change that`, {
    next: "add --claude-cli own for the native login, or --claude-cli follow to let it follow the order",
  });
}

/** Everything is checked before anything is written. The config comes first, then one transaction in the auth store. */
export async function syncDirect(syncing: Syncing): Promise<{ report: DirectOutput; plan: Plan; backups: string[] }> {
  const { host, store, now, choices, dryRun } = syncing;
  const chosen = planEdits(syncing, (loaded) => accountEdits(loaded, choices)).result;
  const members = directMembers(chosen.config);
  const stray = choices.find(
    ({ id, ...keys }) => (keys.direct || keys.directProfile) && !members.some((own) => own.id === id),
  );
  if (stray) throw new Fault(`${stray.id} is not in the pool, or a project keeps it`, { next: "multi-clawd list" });

  const auth = structuredClone(readAuth(host.sdk));
  const steps = await planProfiles(chosen.config, auth);
  if (steps.length + choices.length === 0) {
    throw new Fault("No account is on the direct route yet", { call: true, next: "multi-clawd direct sync <account>" });
  }
  const isSettled = members.length === 0 || claudeCliMode(chosen);
  const mode = syncing.claudeCli ?? (isSettled ? undefined : defaultMode(syncing, chosen));
  const edits = (loaded: Loaded) => [...accountEdits(loaded, choices), ...(mode ? claudeCliEdits(mode) : [])];
  const { backups, ...plan } = dryRun ? { ...planEdits(syncing, edits), backups: [] } : editConfig(syncing, edits);

  const ranked = rankAccounts(store, plan.result, now());
  const apply = (target: AuthStore) => {
    applyProfiles(target, steps);
    return setOrder(target, orderFor(ranked, target, plan.result)) || steps.some(isChange);
  };
  const changesAuth = apply(auth);
  if (changesAuth && !dryRun) {
    if (members.length > 0) await host.awaitConfig();
    await updateAuth(host.sdk, apply);
    await host.refreshGateway();
  }
  const report = {
    steps: steps.map(({ profile, account, action }) => ({ profile, account, action })),
    order: auth.order?.[PROVIDER] ?? [],
    claudeCli: claudeCliMode(plan.result) ?? "follow",
    written: !dryRun && (changesAuth || plan.steps.length > 0),
  };
  return { report, plan, backups };
}
