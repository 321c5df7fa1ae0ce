import { realpath } from "node:fs/promises";
import type { Account, Config } from "../../schemas/config/checked.ts";
import type { Checked } from "../config/follow.ts";
import { describeProblem } from "../config/prune.ts";
import { membersOf, projectFor } from "../pool/members.ts";

/** One backend id, and what serves it. */
export type Route = { id: string; label: string; models: string[] } & (
  | { kind: "pool" }
  | { kind: "account"; account: Account }
  | { kind: "broken"; problem: string }
);

export function routesOf({ config: { accounts, pool }, problems }: Checked): Route[] {
  const about = ({
    id,
    label,
    models = [],
    defaultModel,
  }: Pick<Account, "id" | "label" | "models" | "defaultModel">) => ({
    id,
    label: label ?? id,
    models: defaultModel ? [...models, defaultModel] : models,
  });
  const routes: Route[] = accounts.map((account) => ({ kind: "account", account, ...about(account) }));
  if (pool) routes.push({ kind: "pool", ...about(pool) });
  // A bad account keeps its id, so that a turn which names it learns what is wrong.
  for (const problem of problems) {
    const id = problem.account;
    if (id && /^claw\d+$/.test(id) && !routes.some((route) => route.id === id)) {
      routes.push({ kind: "broken", problem: describeProblem(problem), ...about({ id }) });
    }
  }
  return routes;
}

/** What serves a registered backend now. The pool keeps its old id too, which the host's chains name until it reloads. */
export function routeNow(registered: Route, current: Checked): Route {
  const routes = routesOf(current);
  const { id, label, models } = registered;
  const fault = current.problems.find(({ account }) => account === id);
  const problem = fault
    ? describeProblem(fault)
    : `${id} is no longer in the config; if a chain still names it, run \`openclaw gateway restart\``;
  return (
    routes.find((route) => route.id === id) ??
    routes.find(({ kind }) => kind === "pool" && registered.kind === "pool") ?? {
      kind: "broken",
      problem,
      id,
      label,
      models,
    }
  );
}

/** The accounts that may serve a route for work in these directories, the first of which in a project decides. */
export async function membersFor(route: Route, config: Config, dirs: readonly string[]): Promise<Account[]> {
  if (route.kind === "broken") throw new Error(`multi-clawd: ${route.problem}`);
  if (route.kind === "account") return [route.account];
  const real = config.projects.length > 0 ? await Promise.all(dirs.map((dir) => realpath(dir).catch(() => dir))) : [];
  return membersOf(config, real.map((dir) => projectFor(config, dir)).find(Boolean));
}
