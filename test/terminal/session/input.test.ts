import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ask } from "../../../src/terminal/ask.ts";
import { slashCommandIn } from "../../../src/terminal/session/slash.ts";
import { type AccountView, drawStatusLine, readingsIn } from "../../../src/terminal/session/status-line.ts";
import { ROOT } from "../../support/home.ts";
import { converse, isAnswered } from "../../support/session.ts";
import { pooledWorld } from "../world.ts";

const NOW = Date.UTC(2030, 0, 1);
const SEEDED = { seed: 5, numRuns: 300 };
const anything = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary-ascii" }), fc.double());
const some = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.oneof(anything, fc.record(fields, { requiredKeys: [] }));
const window = some({ used_percentage: anything, resets_at: anything });
const STATUS_FIELDS = {
  model: some({ id: anything, display_name: anything }),
  workspace: some({ current_dir: anything }),
  context_window: some({ used_percentage: anything }),
  cost: some({ total_cost_usd: anything, total_lines_added: anything, total_lines_removed: anything }),
  rate_limits: some({ five_hour: window, seven_day: window, "a_newer\x1b[2J": window }),
};

const account = (id: string, kind: string, used: number) =>
  ({ id, status: { kind }, windows: [{ window: "five_hour", used, resetsAt: NOW + 3_600_000 }] }) as AccountView;
const view = {
  project: "client",
  account: account("work", "ready", 0.9),
  siblings: [account("home", "ready", 0.3), account("old", "drifted", 0)],
  billing: "subscription" as const,
  notice: undefined,
  now: NOW,
  colour: false,
};

test("the status line shows the session, a hot window with its reset, the siblings, and a drifted login in red", () => {
  const input = {
    model: { display_name: "Opus" },
    workspace: { current_dir: "/src/shop" },
    context_window: { used_percentage: 42 },
    cost: { total_cost_usd: 1.5, total_lines_added: 12, total_lines_removed: 3 },
  };
  expect(drawStatusLine(input, view).split("\n")).toEqual([
    "client/work · Opus · shop · context 42% · $1.50 · +12 -3 · subscription",
    "5h 90% (resets in 1h) · home 30%/? · old signed in as someone else",
  ]);
  const coloured = drawStatusLine(input, { ...view, colour: true });
  for (const part of ["\x1b[31m90%", "\x1b[32m30%", "\x1b[31mold signed in"]) expect(coloured).toContain(part);
});

test("any status-line input gives two lines of plain text, and only readings that are numbers", async () => {
  const property = fc.property(fc.record(STATUS_FIELDS), (input) => {
    expect(drawStatusLine(input, view)).toMatch(/^\P{Cc}+\n\P{Cc}+$/u);
    for (const fact of readingsIn(input, NOW)) expect(Number.isFinite((fact as { used: number }).used)).toBe(true);
  });
  await fc.assert(property, SEEDED);
});

test.for([
  ["/switch", { name: "switch", words: [] }],
  [' /multi-clawd:pool config set a "b $(c)"', { name: "pool", words: ["config", "set", "a", "b $(c)"] }],
  ["/switcher", undefined],
  ["please /switch b", undefined],
] as const)("the prompt %j is the command %j", ([prompt, command]) => {
  expect(slashCommandIn(prompt)).toEqual(command);
});

test("a session outlives any hook input, and one past 16 MB is dropped without a word", async () => {
  const { home, open } = await pooledWorld(["a"], { terminal: { mode: "off" } });
  const terminal = await open(["run", "#one"]);
  await isAnswered(terminal, "a answers #one");
  const store = home.store();
  const [{ socket, conversation }] = store.sessions.recent(Date.now());
  store.database.close();

  const fields = fc.record({
    ...STATUS_FIELDS,
    ...Object.fromEntries(
      ["prompt", "prompt_id", "effort", "transcript_path", "background_tasks"].map((key) => [key, anything]),
    ),
    session_id: fc.oneof({ weight: 4, arbitrary: fc.constant(conversation) }, anything),
    hook_event_name: fc.oneof(fc.constantFrom("UserPromptSubmit", "Stop", "FileChanged"), anything),
  });
  const inputs = fc.oneof({ weight: 4, arbitrary: fields.map((each) => JSON.stringify(each)) }, fc.string());
  let drawn = 0;
  const property = fc.asyncProperty(fc.constantFrom("hook", "status-line"), inputs, async (kind, input) => {
    const { print, wake } = JSON.parse(await ask(socket, { kind, launch: "0", input }, 30_000));
    expect(wake).toBeUndefined();
    if (kind === "hook") expect(print).toBeUndefined();
    else if (print) drawn += 1;
  });
  await fc.assert(property, SEEDED);
  expect(drawn).toBeGreaterThan(50);

  const prompt = (text: string) =>
    JSON.stringify({ session_id: conversation, hook_event_name: "UserPromptSubmit", prompt: text });
  const hook = (input: string) =>
    home.run(process.execPath, [join(ROOT, "dist/hook.js"), socket, "hook"], {
      input,
      env: { MULTI_CLAWD_LAUNCH: "0" },
    });
  expect((await hook(prompt("/switch a"))).stdout).toContain("on a already");
  for (const input of [prompt(`/switch a ${" ".repeat(17e6)}`), "[".repeat(1e6)])
    expect(await hook(input)).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  await converse(terminal, "#two", "a answers #one #two");
});
