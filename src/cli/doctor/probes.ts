// The live turns of `doctor --probe`.
import { randomUUID } from "node:crypto";
import type { Account } from "../../../schemas/config/checked.ts";
import { asText, dig, parseObject } from "../../../schemas/json.ts";
import type { Result } from "../../../schemas/output/doctor.ts";
import { admit } from "../../claude/admit.ts";
import { findClaude } from "../../claude/executable.ts";
import { CHEAPEST_MODEL, PROBE_SETTINGS, probe } from "../../claude/probe.ts";
import { runProcess } from "../../claude/run-process.ts";
import { resolveEnvRef } from "../../claude/secret-ref.ts";
import { allowlistsOf, allows } from "../../config/allowlists.ts";
import { findHost } from "../../config/host-package.ts";
import { agentScopes } from "../../config/model-refs.ts";
import { isForTerminalOnly } from "../../config/plugin-use.ts";
import { usualModel } from "../../config/usual-model.ts";
import { describeStanding } from "../../pool/describe.ts";
import { policyOf } from "../../pool/policy.ts";
import { about, type Check, fail, info, ok, type Scene, warn } from "./check.ts";
import { ask, complaintOf } from "./programs.ts";

const AT_ONCE = 4;
const TURN_SECONDS = 120;

/** The `openclaw` command, if a gateway answers it. */
async function findGateway(scene: Scene): Promise<string | undefined> {
  const host = findHost(scene.env)?.command;
  // No gateway starts without a mode, and a remote one does not use this machine's accounts.
  if (!host || dig(scene.hostConfig, "gateway", "mode") !== "local") return undefined;
  return (await ask(scene, [host, "gateway", "health", "--json"])).code === 0 ? host : undefined;
}

/** With `--model` the host tries no fallback, so an answer can only be this backend's. */
async function probeGateway(scene: Scene, host: string, backend: string): Promise<Result> {
  const agent = agentScopes(scene.hostConfig)[1]?.agent ?? "main";
  const list = allowlistsOf(scene.hostConfig).findLast((own) => (own.agent ?? agent) === agent);
  const cheapest = `${backend}/${CHEAPEST_MODEL}`;
  const ref = !list || allows(list, cheapest) ? cheapest : `${backend}/${usualModel(scene) ?? CHEAPEST_MODEL}`;
  // The host treats a session with a key of this form as disposable.
  const session = `explicit:model-run-${randomUUID()}`;
  const startedAt = scene.now();
  const turn = ["--agent", agent, "--session-key", session, "--model", ref, "--message", "Reply with: ok"];
  const argv = [host, "agent", ...turn, "--timeout", String(TURN_SECONDS), "--json"] as const;
  const answer = await ask(scene, argv, 2 * TURN_SECONDS * 1000);
  const reply = parseObject(answer.stdout);
  if (answer.code !== 0 || reply?.status !== "ok") {
    const cause = asText(dig(reply, "error", "message") ?? dig(reply, "result", "payloads", 0, "text"));
    const fix = scene.overview.pool?.next ? "openclaw gateway restart, then openclaw logs" : "multi-clawd explain";
    return fail(`${ref} failed in the gateway: ${cause ?? complaintOf(answer)}`, fix);
  }
  const seat = scene.store.seats.since(startedAt).find(({ conversation }) => conversation.includes(session));
  return ok(`${ref} answered through the gateway${seat ? `, on ${seat.account}` : ""}`);
}

async function probeDirectly(scene: Scene, account: Account): Promise<Result> {
  const { store, env, now, config } = scene;
  const chosen = account.defaultModel ?? config.pool?.defaultModel ?? CHEAPEST_MODEL;
  const admitted = await admit({
    ...{ store, now, members: [account], policy: policyOf(config.pool) },
    ...{ settings: PROBE_SETTINGS, resolveRef: resolveEnvRef(env) },
    turn: { model: chosen, origin: "terminal", named: true },
  });
  if (admitted.kind === "exhausted") {
    return fail(admitted.standings.map((standing) => describeStanding(standing, now())).join("; "));
  }
  const prober = { run: runProcess, claude: findClaude(config, env), env, store, now };
  const first = await probe(admitted.launch, chosen, prober);
  // A model in the config may have been retired, which says nothing about the login.
  const model = first?.kind === "other" ? CHEAPEST_MODEL : chosen;
  const failure = model === chosen ? first : await probe(admitted.launch, model, prober);
  if (!failure) return ok(`answered on ${model}`);
  if (failure.kind === "limit") return warn(`is signed in, but at a limit: ${failure.text}`, "multi-clawd list");
  return fail(failure.text, failure.kind === "login" ? `multi-clawd login ${account.id}` : undefined);
}

async function probeAccount(scene: Scene, account: Account, isNamed: boolean, gateway: Promise<string | undefined>) {
  const { kind } = scene.overview.accounts.find(({ id }) => id === account.id)?.status ?? {};
  if (!isNamed && (kind === "disabled" || kind === "paid")) {
    const state = kind === "paid" ? "on paid overage" : "disabled";
    return info(`not probed, as it is ${state}; \`multi-clawd doctor --probe ${account.id}\` does so anyway`);
  }
  const { login } = account;
  const isOutOfReach = login.kind === "token-ref" && !(login.ref.source === "env" && scene.env[login.ref.id]);
  if (!isOutOfReach) return probeDirectly(scene, account);
  const host = await gateway;
  if (host) return probeGateway(scene, host, account.id);
  return warn("not probed: only a running gateway can resolve its secret", "openclaw gateway start");
}

/** One turn on each account, or on the one named, and then one through the pool. */
export const probesCheck = (named: Account | undefined): Check => ({
  id: "probes",
  title: "Live turns",
  async run(scene) {
    const { accounts, pool } = scene.config;
    const gateway = named && named.login.kind !== "token-ref" ? Promise.resolve(undefined) : findGateway(scene);
    const results: Result[] = [];
    const all = named ? [named] : accounts;
    for (let start = 0; start < all.length; start += AT_ONCE) {
      const turns = all
        .slice(start, start + AT_ONCE)
        .map(async (account) => about(account.id, await probeAccount(scene, account, account === named, gateway)));
      results.push(...(await Promise.all(turns)));
    }
    if (named || !pool || isForTerminalOnly(scene, scene.paths)) return results;
    const host = await gateway;
    const skipped = info(`No gateway answers, so no turn went through pool ${pool.id}`);
    return [...results, host ? await probeGateway(scene, host, pool.id) : skipped];
  },
});
