import type { Account, Config } from "../../schemas/config/checked.ts";
import type { Alert } from "../../schemas/output/usage.ts";
import { ANY_MODEL } from "../claude/overview.ts";
import { type Choice, choose, type Request } from "../pool/choose.ts";
import { when } from "../pool/describe.ts";
import { deadLogin, type Evidence, NO_EVIDENCE } from "../pool/evidence.ts";
import { membersOf } from "../pool/members.ts";
import { binds, modelOf } from "../pool/model.ts";
import { policyOf } from "../pool/policy.ts";

/** The models and families that have a limit of their own. */
export const scopesOf = ({ readings, refusals, overage }: Evidence) =>
  new Set([...readings, ...refusals, overage].flatMap((fact) => fact?.scope ?? []));

function alertsFor(
  name: string,
  members: readonly Account[],
  config: Config,
  evidence: ReadonlyMap<string, Evidence>,
  now: number,
): Alert[] {
  if (!members.some(({ enabled }) => enabled)) return [];
  // What matters is whether any member has quota, even under a strategy that would not move to it.
  const policy = policyOf({ ...config.pool, strategy: "ordered" });
  const of = (id: string) => evidence.get(id) ?? NO_EVIDENCE;
  const ask = (request: Omit<Request, "origin">) =>
    choose({ members, evidence, policy, request: { ...request, origin: "gateway" }, seatFor: () => undefined, now });
  /** The choice without re-tests: that one is due does not mean that the account is back. */
  const settled = (model: string): Choice => {
    const skip = ask({ model }).standings.flatMap(({ member: { id }, status }) => {
      if (deadLogin(of(id))) return [{ account: id, detail: "" }];
      return status.kind === "limited" && !status.reserve ? [{ account: id, model, detail: "" }] : [];
    });
    return ask({ model, skip, mayDegrade: model !== ANY_MODEL });
  };
  const alertOf = (choice: Choice, scope: string, model: string): Alert[] => {
    const isKept = choice.standings.some(({ status }) => status.kind === "limited" && status.reserve);
    const lack = `No account of ${name} can serve${scope && ` ${model}`}${isKept ? " outside its reserve" : ""}`;
    if (choice.kind === "serve") {
      const text = `${lack}, so turns step down to ${choice.model}.`;
      return choice.model === model ? [] : [{ key: `degraded:${name}:${scope}`, kind: "degraded", text }];
    }
    const { returns } = choice;
    const back = returns ? `; ${returns.account} is back ${when(returns.at, now)}` : "; run `multi-clawd doctor`";
    return [{ key: `exhausted:${name}:${scope}`, kind: "exhausted", text: `${lack}${back}.` }];
  };

  const whole = alertOf(settled(ANY_MODEL), "", ANY_MODEL);
  if (whole.length > 0) return whole;
  return [...new Set(members.flatMap(({ id }) => [...scopesOf(of(id))]))].flatMap((scope) => {
    const model = policy.ladder.find((rung) => binds(scope, modelOf(rung))) ?? scope;
    return alertOf(settled(model), scope, model);
  });
}

/** Whether the pool, or a project's accounts, can serve no model, or some model only by stepping down. */
export function poolAlerts(config: Config, evidence: ReadonlyMap<string, Evidence>, now: number): Alert[] {
  return [undefined, ...config.projects].flatMap((project) =>
    alertsFor(project ? `project ${project.name}` : "the pool", membersOf(config, project), config, evidence, now),
  );
}
