import { existsSync } from "node:fs";
import { basename } from "node:path";
import { entriesIn } from "../../claude/transcripts.ts";
import { describeProblem } from "../../config/prune.ts";
import { counted } from "../views/chain.ts";
import { type Check, fail, ok, orOk, warn } from "./check.ts";

export const configCheck: Check = {
  id: "config",
  title: "Config",
  run({ paths, config, problems }) {
    if (!existsSync(paths.configFile)) return [fail(`There is no ${paths.configFile}`, "multi-clawd setup")];
    const results = problems.map((problem) =>
      (problem.kind === "invalid" ? fail : warn)(describeProblem(problem), "multi-clawd config edit"),
    );
    if (config.accounts.length === 0) results.push(fail(`${paths.configFile} has no accounts`, "multi-clawd setup"));
    return orOk(results, `${paths.configFile} is valid, with ${counted(config.accounts.length, "account")}`);
  },
};

export const storeCheck: Check = {
  id: "store",
  title: "Store",
  run({ store, paths }) {
    // A transaction, because a store that can be read but not written loses every limit that it should remember.
    const verdict = store.database.transact((sql) => sql<string>("PRAGMA quick_check(1)").pluck().get());
    const isAside = (name: string) => name.startsWith(`${basename(paths.storeFile)}.corrupt-`) && /\d$/.test(name);
    const aside = entriesIn(paths.stateDir).filter(({ name }) => isAside(name));
    return [
      verdict === "ok"
        ? ok(`${paths.storeFile} is sound and writable`)
        : fail(`${paths.storeFile} is damaged: ${verdict}`, "stop the gateway and move the file away"),
      ...aside.map(({ name }) =>
        warn(`A corrupt store was set aside as ${name}`, "delete it if you have no use for it"),
      ),
    ];
  },
};
