import type { Account } from "../../../schemas/config/checked.ts";
import { dig } from "../../../schemas/json.ts";
import { type Addition, additionEdits, joinPool, realPath, sourceOf } from "../../accounts/add.ts";
import { ENABLED_PATH } from "../../accounts/providers.ts";
import type { Edits } from "../../config/edit/plan.ts";
import { inBlock, set } from "../../config/edit/steps.ts";
import type { Paths } from "../../config/paths.ts";
import { isNative, poolsNative, setLastResort } from "../../install/last-resort.ts";
import { admitPool, BUNDLED, enablePlugin, mainChain, pointChain } from "../../install/wiring.ts";
import { policyOf } from "../../pool/policy.ts";
import type { Answers } from "./interview.ts";

/** Whether an account is the login that an addition names. */
function isLogin(account: Account, { native, configDir, tokenFile, tokenRef }: Addition): boolean {
  if (native) return isNative(account);
  const source = tokenRef ? JSON.stringify(tokenRef) : typeof tokenFile === "string" ? tokenFile : configDir;
  return source !== undefined && sourceOf(account) === realPath(source);
}

/** A login that is already an account only joins the pool, so that the same command can be run again. */
export const poolEdits = (additions: readonly Addition[], paths: Paths): Edits =>
  additions.map((addition) => ({ config }) => {
    const account = config.accounts.find((own) => isLogin(own, addition));
    return account ? joinPool(account.id) : additionEdits(addition, paths);
  });

const settings =
  ({ strategy, paidOverage }: Answers): Edits =>
  ({ config: { pool } }) => [
    strategy && strategy !== policyOf(pool).strategy ? set(inBlock("pool", "strategy"), strategy) : [],
    paidOverage && paidOverage !== policyOf(pool).paidOverage ? set(inBlock("pool", "paidOverage"), paidOverage) : [],
  ];

const hostEdits =
  ({ openclaw, model, sparesNative }: Answers, lastResort: boolean | undefined): Edits =>
  (loaded) => {
    if (openclaw === "absent") return [];
    if (openclaw === "no") return dig(loaded.hostConfig, ...ENABLED_PATH) === undefined ? set(ENABLED_PATH, false) : [];
    // claude-cli bills the native login, so it is not brought in where the user has kept that login out.
    const isKeptApart = loaded.config.accounts.some(isNative) && !poolsNative(loaded);
    const suits = !isKeptApart && (!sparesNative || mainChain(loaded).some(({ backend }) => backend === BUNDLED));
    const isWanted = lastResort ?? (model ? suits : undefined);
    return [
      enablePlugin,
      admitPool,
      model ? pointChain(model) : [],
      isWanted === undefined ? [] : setLastResort(isWanted),
    ];
  };

export const setupEdits = (answers: Answers, paths: Paths, lastResort: boolean | undefined): Edits => [
  poolEdits(answers.additions, paths),
  settings(answers),
  hostEdits(answers, lastResort),
];
