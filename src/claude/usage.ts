// Usage through Claude Code's own `get_usage` request: it costs no quota, and Claude Code handles the login itself.
import { asList, asNumber, asText, dig, entriesOf, parseObject } from "../../schemas/json.ts";
import { type Fact, OVERAGE, type Reading, WEEKLY } from "../pool/evidence.ts";
import { modelKey } from "../pool/model.ts";
import { profileFile, readJson } from "./files.ts";
import { type Launch, launchEnv } from "./launch.ts";
import { resetOf } from "./observe.ts";
import { BARE_ARGS, type Prober } from "./probe.ts";
import { parseWindow } from "./windows.ts";

/** For this long Claude Code answers from its cache without asking the provider. */
export const USAGE_CACHE_MS = 60_000;

const REQUEST = {
  type: "control_request",
  request_id: "usage",
  request: { subtype: "get_usage", skip_behaviors: true },
};
const NO_TRAFFIC = "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC";

type Window = Pick<Reading, "window" | "scope">;

function readingOf(window: Window | undefined, percent: unknown, part: unknown, at: number): Reading[] {
  const used = asNumber(percent);
  if (!window || used === undefined || used < 0) return [];
  // These times carry microseconds that differ from one answer to the next.
  const seconds = Math.round(Date.parse(asText(dig(part, "resets_at")) ?? "") / 1000);
  return [{ kind: "reading", at, ...window, used: used / 100, resetsAt: resetOf(seconds, at) }];
}

function modelCapOf(row: unknown): Window | undefined {
  const name = asText(dig(row, "scope", "model", "display_name"));
  const isCap = dig(row, "kind") === "weekly_scoped" && name && !dig(row, "scope", "surface");
  return isCap && /^[\w .-]{1,64}$/.test(name) ? { window: WEEKLY, scope: modelKey(name) } : undefined;
}

/** The facts in a usage answer, whose figures are in percent. It never holds a refusal or a success. */
export function factsOfUsage(usage: unknown, at: number): Fact[] {
  const extra = dig(usage, "extra_usage");
  const spent = asNumber(dig(extra, "utilization"));
  const enabled = dig(extra, "is_enabled");
  const facts: Fact[] = [
    ...entriesOf(usage).flatMap(([name, part]) => readingOf(parseWindow(name), dig(part, "utilization"), part, at)),
    ...asList(dig(usage, "limits")).flatMap((row) => readingOf(modelCapOf(row), dig(row, "percent"), row, at)),
    ...readingOf({ window: OVERAGE }, spent, extra, at),
  ];
  if (typeof enabled === "boolean") {
    facts.push({ kind: "overage", at, available: enabled && (spent ?? 0) < 100, inUse: false });
  }
  return facts;
}

/** What Claude Code knows of a stored login's usage, dated by its true age, and why it is not current, if it is not. */
export async function askUsage(
  launch: Launch,
  { run, claude, env, now }: Omit<Prober, "store">,
): Promise<{ facts: Fact[]; problem?: string }> {
  const startedAt = now();
  const { code, stdout } = await run([claude, ...BARE_ARGS, "--input-format", "stream-json"], {
    env: launchEnv(env, launch),
    cwd: launch.account.folder,
    input: `${JSON.stringify(REQUEST)}\n`,
    timeoutMs: 30_000,
  });
  const reply = stdout
    .split("\n")
    .map((line) => dig(parseObject(line), "response"))
    .find((response) => dig(response, "request_id") === REQUEST.request_id);
  const failed = (problem: string) => ({ facts: [], problem });
  if (!reply) return failed(`claude ${code === null ? "did not finish" : `exited with ${code}`} without an answer`);
  if (dig(reply, "subtype") !== "success") return failed("this Claude Code cannot report usage; run `claude update`");
  if (dig(reply, "response", "rate_limits_available") === false) return failed("its login reports no plan usage");
  const usage = dig(reply, "response", "rate_limits");
  const silent = "the provider gave no current figures";
  if (!usage) return failed(env[NO_TRAFFIC] ? `${NO_TRAFFIC} is set` : silent);

  // When the provider refuses, the reply silently holds old figures. Only the cache tells when they were fetched.
  const cache = dig(await readJson(profileFile(launch.account)), "cachedUsageUtilization");
  const fetchedAt = asNumber(dig(cache, "fetchedAtMs")) ?? startedAt;
  // Dated no later than the request, so that whatever a turn saw meanwhile stands.
  const facts = factsOfUsage(usage, Math.min(fetchedAt, startedAt));
  const isCurrent = fetchedAt >= startedAt - USAGE_CACHE_MS && facts.some(({ kind }) => kind === "reading");
  return isCurrent ? { facts } : { facts, problem: silent };
}
