import type { Config } from "../../schemas/config/checked.ts";
import type { ProjectConfig } from "../../schemas/config/project.ts";
import type { JsonObject } from "../../schemas/json.ts";
import type { Explanation } from "../../schemas/output/explain.ts";
import { inspect, skipsOf } from "../claude/inspect.ts";
import { ANY_MODEL, statusOf } from "../claude/overview.ts";
import { explainDirect } from "../integrations/direct/explain.ts";
import type { Choice } from "../pool/choose.ts";
import { decide } from "../pool/decide.ts";
import { describeChoice, describeStanding, percent, windowName } from "../pool/describe.ts";
import { membersOf } from "../pool/members.ts";
import { type Policy, policyOf } from "../pool/policy.ts";
import { canServe, type Standing } from "../pool/standing.ts";
import type { Context } from "./context.ts";

export interface Question {
  hostConfig: JsonObject;
  config: Config;
  project?: ProjectConfig;
  model?: string;
  conversation?: string;
}

/** Says what else bears on a turn, in whole sentences. */
type Note = (question: Question, choice: Choice, context: Context) => string[] | Promise<string[]>;

const ladderNote: Note = ({ config }) => {
  const { ladder } = policyOf(config.pool);
  return ladder.length > 0 ? [`When no account can serve a model, turns step down: ${ladder.join(" → ")}.`] : [];
};

const modelNote: Note = ({ model }) => (model ? [] : ["Caps on single models are left out; add --model to count one."]);

const directNote: Note = (question, _, { store, now }) => explainDirect(store, question, now());

const NOTES: Note[] = [directNote, ladderNote, modelNote];

function usageOf({ readings }: Standing): string {
  const known = readings.flatMap(({ used, ...reading }) =>
    used === undefined ? [] : [`${windowName(reading)} ${percent(used)}`],
  );
  return known.length > 0 ? `${known.join(", ")} used` : "no current reading";
}

function whyOf(standing: Standing, choice: Choice, policy: Policy, now: number): string {
  const own = describeStanding(standing, now);
  const { status, member } = standing;
  const isChosen = choice.kind === "serve" && choice.account === member.id;
  if (isChosen) return canServe(standing) ? `is chosen (${usageOf(standing)})` : `is chosen, although it ${own}`;
  if (status.kind === "paid") {
    return `${own}; ${policy.paidOverage === "never" ? "the pool never chooses paid usage" : "that is a last resort"}`;
  }
  if (!canServe(standing) || choice.kind !== "serve") return own;
  return status.kind === "near"
    ? `${own}, which is over the threshold`
    : `${own} (${usageOf(standing)}), but ${policy.strategy} prefers ${choice.account}`;
}

function whyOutside(id: string, { config, project }: Question): string {
  if (project) return `is not an account of project ${project.name}`;
  const owner = config.projects.find(({ accounts, shared }) => !shared && accounts.includes(id));
  return owner ? `is kept for project ${owner.name}` : "is not in the pool";
}

/** The choice that a turn would get now, with a reason for every account. */
export async function explain(context: Context, question: Question): Promise<Explanation> {
  const { config, project, model, conversation } = question;
  const now = context.now();
  const members = membersOf(config, project);
  const policy = policyOf(config.pool);
  const skip = skipsOf(await inspect(context.store, members, now));
  const turn = { model: model ?? ANY_MODEL, origin: "gateway" as const, mayDegrade: true, conversation, skip };
  const choice = decide(context.store, members, policy, turn, now);
  const served = choice.kind === "serve" ? choice : undefined;
  return {
    at: now,
    pool: config.pool?.id,
    project: project?.name,
    strategy: policy.strategy,
    threshold: policy.threshold,
    weeklyThreshold: policy.weeklyThreshold,
    model,
    next: served && {
      account: served.account,
      model: model && served.model,
      basis: served.basis,
      because: served.because,
    },
    returns: choice.kind === "exhausted" ? choice.returns : undefined,
    summary: describeChoice({ ...choice, standings: [] }, turn.model, now),
    accounts: [
      ...choice.standings.map((standing) => ({
        id: standing.member.id,
        chosen: standing.member.id === served?.account,
        status: statusOf(standing, now),
        why: whyOf(standing, choice, policy, now),
      })),
      ...config.accounts
        .filter((account) => !members.includes(account))
        .map(({ id }) => ({ id, chosen: false, why: whyOutside(id, question) })),
    ],
    notes: (await Promise.all(NOTES.map((note) => note(question, choice, context)))).flat(),
  };
}
