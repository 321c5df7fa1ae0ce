import { Value } from "@sinclair/typebox/value";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseObject } from "../../schemas/json.ts";
import { Stats } from "../../schemas/output/stats.ts";
import { lineBatches } from "../../src/claude/lines.ts";
import { rowsFromEnd } from "../../src/claude/rows.ts";
import { sumActivity } from "../../src/claude/stats.ts";
import { readTail } from "../../src/claude/tail.ts";
import { readTurns } from "../../src/claude/workload.ts";
import { checkConfig } from "../../src/config/check.ts";
import { awaitRefusal, permissionModeIn, ranOnToken } from "../../src/terminal/limit-hook/limit.ts";
import { scratchHome } from "../support/scratch.ts";
import { answerRow, promptRow, toolResultRow } from "../support/transcript.ts";

const AT = Date.UTC(2026, 0, 1);
const place = (seconds: number) => ({ session: "s", cwd: "/w", at: AT + seconds * 1000 });
const ROWS = [promptRow(place(0)), answerRow(place(1)), toolResultRow(place(2), "x"), answerRow(place(3))];
const GROUPINGS = ["project", "dir", "day", "model"] as const;

function folder() {
  const home = scratchHome();
  const { config } = checkConfig({ projects: [{ name: "w", dirs: ["/w"], accounts: [] }] }, home.paths);
  const write = (text: string) => home.write("projects/w/s.jsonl", text);
  return { home, write, stats: (by: Stats["by"]) => sumActivity(config, [home.dir], { by, since: 0 }) };
}

const ODD_VALUES = [
  ...["+275760-09-13T00:00:00Z", "-271821-04-20T00:00:00Z", "__proto__", "\u0000", "\ud800"],
  ...[Number.MAX_VALUE, -1, 0.5, { toString: null, valueOf: null }],
];
const anyValue = fc.oneof(fc.jsonValue({ maxDepth: 2 }), { arbitrary: fc.constantFrom(...ODD_VALUES), weight: 3 });

const FIELDS = [
  ...["type", "uuid", "parentUuid", "timestamp", "sessionId", "cwd", "isSidechain", "error", "permissionMode"],
  ...["message", "message.id", "message.model", "message.content", "message.usage", "message.usage.output_tokens"],
];

/** A real row, with some of its fields replaced. */
const bentRow = fc
  .tuple(fc.constantFrom(...ROWS), fc.array(fc.tuple(fc.constantFrom(...FIELDS), anyValue), { maxLength: 2 }))
  .map(([text, changes]) => {
    const row = JSON.parse(text);
    for (const [field, value] of changes) {
      const keys = field.split(".");
      const holder = keys.slice(0, -1).reduce((part, key) => part?.[key], row);
      if (holder instanceof Object) holder[keys.at(-1)!] = structuredClone(value);
    }
    return `${JSON.stringify(row)}\n`;
  });

test("a transcript gives the same rows from either end, wherever a read cuts a line or a character", async () => {
  const { write } = folder();
  const long = fc.nat(400_000).map((length) => JSON.stringify({ text: "é😀".repeat(length / 2) }));
  const lines = fc.array(fc.oneof(long, fc.json({ maxDepth: 1 }), fc.string({ unit: "grapheme" })), { maxLength: 8 });
  const property = fc.asyncProperty(lines, fc.constantFrom("\n", "\r\n", "\n\n"), async (own, end) => {
    const file = write(own.join(end));
    const forwards = (await Array.fromAsync(lineBatches(file))).flat().flatMap((line) => parseObject(`${line}`) ?? []);
    const backwards = (await Array.fromAsync(rowsFromEnd(file))).reverse();
    const expected = JSON.stringify(own.flatMap((line) => parseObject(line) ?? []));
    return JSON.stringify(forwards) === expected && JSON.stringify(backwards) === expected;
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test("cut rows, deep rows, unknown rows and unknown fields change no figure", async () => {
  const { write, stats } = folder();
  write(ROWS.join(""));
  const clean = await stats("model");
  expect(clean.total).toMatchObject({ turns: 1, requests: 2, activeMs: 3000 });

  const cut = fc.tuple(fc.constantFrom(...ROWS), fc.nat(150)).map(([row, length]) => row.slice(0, length));
  const unknown = fc.jsonValue().map((news) => JSON.stringify({ type: "news", news, quoted: ROWS[1] }));
  const deep = fc.constant(`{"type":"user","deep":${"[".repeat(20_000)}${"]".repeat(20_000)}}`);
  const noise = fc.tuple(fc.oneof(cut, unknown, deep, fc.string({ unit: "binary" })), fc.jsonValue());
  const property = fc.asyncProperty(fc.array(noise, { minLength: 4, maxLength: 4 }), async (noises) => {
    write(
      noises
        .map(([line, news], index) => `${line}\n${JSON.stringify({ news, ...JSON.parse(ROWS[index]) })}\n`)
        .join(""),
    );
    expect(await stats("model")).toEqual(clean);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test("whatever a row's fields hold, every reader answers, and the figures fit their schema", async () => {
  const { home, write, stats } = folder();
  const refused = { type: "assistant", error: "rate_limit", apiError: "usage_limit_reached", timestamp: new Date(AT) };
  const property = fc.asyncProperty(fc.array(bentRow), fc.constantFrom(...GROUPINGS), async (rows, by) => {
    const file = write(`${rows.join("")}${JSON.stringify(refused)}\n`);
    const report = JSON.parse(JSON.stringify(await stats(by)));
    expect([...Value.Errors(Stats, report)]).toEqual([]);
    expect(Object.values(report.total.tokens).every(Number.isSafeInteger)).toBe(true);
    if (by === "day") for (const { name } of report.rows) expect(name).toMatch(/^\d{4}-\d\d-\d\d$/);
    const { turns } = await readTurns([home.dir], { since: 0, until: AT * 2 });
    expect(turns.every(({ at, warmCost, coldCost }) => [at, warmCost, coldCost].every(Number.isFinite))).toBe(true);
    await Promise.all([readTail(file), permissionModeIn(file), ranOnToken(file)]);
    expect(await awaitRefusal(file, "opus", () => AT)).toMatchObject({ kind: "refusal" });
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
