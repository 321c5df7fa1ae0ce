import { readFileSync, writeFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { runProcess } from "../../src/claude/run-process.ts";
import { resolveEnvRef } from "../../src/claude/secret-ref.ts";
import { checkConfig } from "../../src/config/check.ts";
import type { Monitor } from "../../src/monitor/monitor.ts";
import type { Reading } from "../../src/pool/evidence.ts";
import type { StandInApi } from "../support/api/index.ts";
import type { Home } from "../support/home.ts";
import { until } from "../support/until.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export const reading = (window: string, used: number, at: number, resetsAt?: number, scope?: string): Reading => ({
  kind: "reading",
  window,
  used,
  at,
  resetsAt,
  scope,
});

export const polls = (api: StandInApi) =>
  api.others.filter(({ path }) => path === "/api/oauth/usage").map(({ account }) => account);

/** Makes Claude Code's own cache of usage older, as the passing of time would. */
export function ageUsageCache(folder: string, ms: number): void {
  const file = `${folder}/.claude.json`;
  const profile = JSON.parse(readFileSync(file, "utf8"));
  profile.cachedUsageUtilization.fetchedAtMs -= ms;
  writeFileSync(file, JSON.stringify(profile));
}

/** A monitor with its own connection to the home's store, as another process would have. */
export function monitorIn(home: Home, block: object, more: Partial<Monitor> = {}): Monitor {
  const store = home.store();
  onTestFinished(() => store.database.close());
  const { config, problems } = checkConfig(block, home.paths);
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  return { config, store, env: home.env, now: Date.now, run: runProcess, resolveRef: resolveEnvRef(home.env), ...more };
}

/** Moves the store's readings and background requests into the past. */
export function ageStore(home: Home, ms: number): void {
  const { database } = home.store();
  database.transact((sql) => {
    sql("UPDATE attempts SET at = at - ?").run(ms);
    sql("UPDATE facts SET at = at - @ms, body = json_set(body, '$.at', at - @ms) WHERE slot GLOB 'reading:*'").run({
      ms,
    });
  });
  database.close();
}

/** A running `multi-clawd daemon`, for the current test. */
export function startDaemon(home: Home, [program, ...args]: string[]) {
  const child = home.run(program, [...args, "daemon"], { all: true, buffer: false });
  let output = "";
  child.all!.on("data", (chunk) => {
    output += chunk;
  });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  const logs = (text: string) =>
    until(
      () => output.includes(text),
      () => `"${text}" in:\n${output}`,
    );
  return { child, logs };
}
