import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { dig } from "../../../schemas/json.ts";
import { ChainReport } from "../../../schemas/output/chain.ts";
import { auditChain, faultsIn } from "../../../src/cli/chain/audit.ts";
import { auditConfig } from "../../../src/cli/chain/in-config.ts";
import { planEdits } from "../../../src/config/edit/plan.ts";
import { loadedFrom } from "../../../src/config/load.ts";
import { Home } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome } from "../../support/scratch.ts";

const BLOCK = {
  accounts: ["claw1", "claw2", "claw3"].map((id) => ({ id, configDir: `~/.claude-${id}` })),
  pool: { accounts: ["claw1", "claw2"] },
};
const shared = new Home();
afterAll(() => shared.remove());

const audit = (host: object, block = {}, home = shared) =>
  auditChain(
    loadedFrom({ ...host, plugins: { entries: { "multi-clawd": { config: { ...BLOCK, ...block } } } } }, home.paths),
    home.paths,
  );

const chainOf = ([primary, ...fallbacks]: string[]) => ({ subagents: { model: { primary, fallbacks } } });

function fixed(host: object) {
  shared.configure(BLOCK, host);
  return planEdits(shared, (loaded) => auditConfig(loaded).edits).result;
}

describe("a chain", () => {
  test.each([
    ["clawd/opus claude-cli/opus anthropic/opus", "", undefined],
    ["claw1/opus claw2/opus claude-cli/opus", "", undefined],
    ["clawd/opus clawd/sonnet claw2/opus claude-cli/opus", "", undefined],
    ["openai/gpt-5 openrouter/anthropic/claude-opus-5", "", undefined],
    ["claw3/opus", "", undefined],
    ["Claude-CLI/opus openai/gpt-5", "bypass", "clawd/opus openai/gpt-5"],
    ["claude-cli/opus clawd/opus", "bypass", "clawd/opus claude-cli/opus"],
    ["claude-cli/opus anthropic/opus", "bypass bypass", "clawd/opus anthropic/opus"],
    ["openai/gpt-5 anthropic/claude-opus-4.6@work", "bypass", "openai/gpt-5 clawd/claude-opus-4-6"],
    ["claude-opus-5", "bypass", "clawd/claude-opus-5"],
    ["claw2/opus claude-cli/opus", "one-account", "clawd/opus claude-cli/opus"],
    ["claw7/opus", "unknown-account", undefined],
    ["claw1/opus claw1/sonnet claw2/opus", "tier-drop", "claw1/opus claw2/opus claw1/sonnet"],
    ["clawd/opus-5 clawd/opus-4-8 claw3/opus-5", "tier-drop", "clawd/opus-5 claw3/opus-5 clawd/opus-4-8"],
  ])("%s has the faults [%s]", (refs, kinds, repaired = refs) => {
    const host = { agents: { defaults: chainOf(refs.split(" ")) } };
    expect(
      faultsIn(audit(host))
        .map(({ kind }) => kind)
        .join(" "),
    ).toBe(kinds);
    expect(dig(fixed(host).hostConfig, "agents", "defaults")).toEqual(chainOf(repaired.split(" ")));
  });

  test("has no fixable fault after one fix, and keeps every other provider", async () => {
    const ref = fc
      .tuple(
        fc.constantFrom("clawd", "claw1", "claw2", "claw3", "claude-cli", "anthropic"),
        fc.constantFrom("opus", "sonnet", "haiku"),
      )
      .map((parts) => parts.join("/"));
    const refs = fc.uniqueArray(fc.oneof(ref, ref, ref, fc.constant("openai/gpt-5")), { minLength: 1, maxLength: 6 });
    const settles = fc.property(refs, (chain) => {
      const result = fixed({ agents: { defaults: chainOf(chain) } });
      expect(auditConfig(result).findings.filter(({ fixable }) => fixable)).toEqual([]);
      expect(JSON.stringify(result.hostConfig).includes("openai/")).toBe(chain.includes("openai/gpt-5"));
    });
    await fc.assert(settles, { seed: 3, numRuns: 400 });
  });

  test("of fallbacks alone follows the default primary", () => {
    const entries = { work: { model: { fallbacks: ["claude-cli/opus"] } } };
    expect(faultsIn(audit({ agents: { defaults: { model: "clawd/opus" }, entries } }))).toEqual([]);
    const { hostConfig } = fixed({ agents: { defaults: { model: "openai/gpt-5" }, entries } });
    expect(dig(hostConfig, "agents", "entries", "work")).toEqual({ model: { fallbacks: ["clawd/opus"] } });
  });
});

describe("the config", () => {
  const ref = "claude-cli/claude-opus-5";
  const voice = { model: ref, tts: { summaryModel: ref } };
  const agent = {
    ...{ model: ref, utilityModel: ref, imageModel: { primary: ref }, voiceModel: ref, pdfModel: ref },
    ...{ mediaModels: { image: ref }, heartbeat: { model: ref }, subagents: { model: ref } },
    compaction: { model: ref, memoryFlush: { model: ref } },
  };
  const everywhere = (agents: object) => ({
    agents: { defaults: agent, ...agents },
    tools: { exec: { reviewer: { model: ref } }, media: { image: { preferredModel: ref } } },
    channels: { modelByChannel: { slack: { "C1.a": ref } }, discord: { voice, accounts: { bot: { voice } } } },
    hooks: { mappings: [{ model: ref }], gmail: { model: ref } },
    tts: { summaryModel: ref },
  });

  test.each([
    [{ entries: { work: { ...agent, tts: voice.tts } } }, "agents.entries.work.compaction.memoryFlush.model"],
    [{ list: [{ id: "work", ...agent }] }, "agents.list[0].heartbeat.model"],
  ])("is searched in every place that the host reads a model from", (agents, location) => {
    const host = everywhere(agents);
    const locations = faultsIn(audit(host)).map((fault) => fault.location);
    expect(new Set(locations).size).toBe(JSON.stringify(host).split(ref).length - 1);
    expect(locations).toEqual(expect.arrayContaining([location, 'channels.modelByChannel.slack["C1.a"]']));
    expect(auditConfig(fixed(host)).findings).toEqual([]);
  });

  test("is read through aliases and agentRuntime, an agent's own first", () => {
    const models = { "anthropic/claude-opus-5": { alias: "Big", agentRuntime: { id: "claude-cli" } } };
    const own = { model: "big", models: { "clawd/claude-opus-5": { alias: "big" } } };
    expect(audit({ agents: { defaults: { model: "big", models }, entries: { own } } }).findings).toMatchObject([
      { location: "agents.defaults.model", ref: "big", problem: expect.stringContaining("own Claude backend") },
      { kind: "alias", severity: "note" },
    ]);
  });

  test("is not moved to the pool where the host can only call an API", () => {
    const host = { agents: { defaults: { imageModel: "anthropic/claude-opus-5" } } };
    expect(audit(host).findings).toMatchObject([{ fixable: false, fix: expect.stringContaining("--intend") }]);
    expect(fixed(host).hostConfig).toMatchObject(host);
  });

  test.each(["agents.defaults.subagents", "agents.defaults.subagents.model.primary", "anthropic/*", "anthropic/opus"])(
    "has no fault in what %s marks as intended",
    (mark) => {
      const host = { agents: { defaults: { ...chainOf(["anthropic/opus"]), utilityModel: ref } } };
      expect(audit(host, { chain: { intended: [mark, "agents.defaults.utility"] } }).findings).toMatchObject([{ ref }]);
    },
  );
});

describe("the host's stores", () => {
  const pin = { providerOverride: "anthropic", modelOverride: "claude-opus-5" };

  test("of older hosts are read, and a session's last run is no pin", () => {
    const home = scratchHome();
    home.write(".openclaw/agents/old/sessions/sessions.json", {
      "agent:old:pinned": pin,
      "agent:old:auto": { ...pin, modelOverrideSource: "auto" },
      "agent:old:ran": { modelProvider: "anthropic", model: "claude-opus-5" },
    });
    const jobs = [true, false].map((enabled) => ({ id: `${enabled}`, enabled, payload: { model: "anthropic/opus" } }));
    home.write(".openclaw/cron/jobs.json", { jobs });
    expect(audit({}, {}, home).findings.map(({ severity, location }) => `${severity} ${location}`)).toEqual([
      "fault cron:true",
      "note cron:false",
      "fault session:agent:old:pinned",
      "note session:agent:old:auto",
    ]);
  });

  test("that cannot be read are reported as not checked, and left as they were", async () => {
    const home = scratchHome();
    home.configure(BLOCK);
    const corrupt = home.write(".openclaw/state/openclaw.sqlite", "not a database ".repeat(100));
    const cut = home.write(".openclaw/agents/main/sessions/sessions.json", '{"a": {');
    const newer = join(home.paths.openclawDir, "agents/main/agent/openclaw-agent.sqlite");
    mkdirSync(dirname(newer));
    new Sqlite(newer).exec("CREATE TABLE other (a)").close();
    expect(audit({}, {}, home).notChecked.map(({ file }) => file)).toEqual([corrupt, cut, newer]);
    expect((await home.cli(["chain"])).stdout).toMatch(/Not checked: .*No fault in what could be read/s);
    expect(readFileSync(corrupt, "utf8")).toBe("not a database ".repeat(100));
  });
});

test("chain --fix keeps comments, marked refs and a last resort, and changes nothing the second time (rule 22)", async () => {
  const home = scratchHome();
  const text = `{
  // mine
  agents: { defaults: {
    model: { primary: "claude-cli/claude-opus-5" }, // the main one
    heartbeat: { model: "anthropic/claude-haiku-4-5" },
    modelPolicy: { allow: ["claude-cli/*"] },
  } },
  plugins: { entries: { "multi-clawd": { enabled: true, config: ${JSON.stringify(BLOCK)} } } },
}\n`;
  const file = home.write(".openclaw/openclaw.json", text);
  const args = ["chain", "--fix", "--intend", "agents.defaults.heartbeat.model"];
  expect((await home.cli(["chain"])).exitCode).toBe(1);
  expect((await home.cli([...args, "--dry-run"])).exitCode).toBe(1);
  expect((await home.cli([...args, "agents.defaults.hartbeat"])).exitCode).toBe(2);
  expect(readFileSync(file, "utf8")).toBe(text);

  const report = reportOf(ChainReport, await home.cli([...args, "--json"]));
  expect(report).toMatchObject({ findings: [], fixed: [{ location: "agents.defaults.model.primary" }] });
  expect(readFileSync(report.backups![0], "utf8")).toBe(text);
  const after = readFileSync(file, "utf8");
  expect(after).toMatch(
    /primary: "clawd\/claude-opus-5", "?fallbacks"?: \[\s*"claude-cli\/claude-opus-5"\s*\] }, \/\/ the main/,
  );
  expect(after).toContain('heartbeat: { model: "anthropic/claude-haiku-4-5" }');
  expect(after).toContain('allow: ["claude-cli/*", "clawd/claude-opus-5"]');
  expect((await home.cli(args)).exitCode).toBe(0);
  expect(readFileSync(file, "utf8")).toBe(after);
});
