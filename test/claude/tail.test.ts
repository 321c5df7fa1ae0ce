import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_ROW_BYTES, rowsFromEnd } from "../../src/claude/rows.ts";
import { readTail } from "../../src/claude/tail.ts";
import { scratchHome } from "../support/scratch.ts";

const ROWS: Record<string, object> = {
  answer: { type: "assistant", message: { content: [{ type: "text", text: "Done." }] } },
  call: { type: "assistant", message: { content: [{ type: "tool_use" }] } },
  result: { type: "user", message: { content: [{ type: "tool_result" }] } },
  error: { type: "assistant", error: "rate_limit", message: { model: "<synthetic>" } },
  report: { type: "user", origin: { kind: "task-notification" }, message: { content: "A subagent failed." } },
  note: { type: "attachment" },
};

/** One row a word, each the child of the one before. Any other word is a prompt. */
const rowsOf = (story: string) =>
  story.split(" ").map((word, index) => ({
    uuid: `u${index}`,
    parentUuid: index ? `u${index - 1}` : null,
    ...(ROWS[word] ?? { type: "user", message: { content: word } }),
  }));
const fileOf = (rows: unknown[]) =>
  scratchHome().write("t.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));

test.for([
  ["one answer", [], { kind: "settled" }],
  ["one error", [undefined], { kind: "empty" }],
  ["one answer note two note error", ["u2"], { kind: "settled" }],
  ["one answer two error three error", ["u3", "u1"], { kind: "settled" }],
  ["one answer cancelled three error", ["u2"], { kind: "settled" }],
  ["one answer two call result error", [], { kind: "interrupted", prompt: "two" }],
  ["one call result answer report error", [], { kind: "interrupted", prompt: "one" }],
  ["one call result answer report answer", [], { kind: "settled" }],
  ["one call", [], { kind: "interrupted", prompt: "one" }],
  ["one call result error go call result error go error", ["u7"], { kind: "interrupted", prompt: "one" }],
] as const)("%s: refused after %j, then %j", async ([story, before, rest]) => {
  const tail = await readTail(fileOf(rowsOf(story)), "go");
  expect(tail.refused.map((prompt) => prompt.before)).toEqual(before);
  expect(tail.rest).toMatchObject(rest);
});

test("an abandoned branch, a subagent and bookkeeping rows are no part of the tail", async () => {
  const retry = rowsOf("two answer").map((row, index) => ({
    ...row,
    uuid: `v${index}`,
    parentUuid: index ? "v0" : "u1",
  }));
  const after = [{ ...ROWS.error, uuid: "s", parentUuid: null, isSidechain: true }, { type: "last-prompt" }];
  const tail = await readTail(fileOf([...rowsOf("one answer two error"), ...retry, ...after]));
  expect(tail).toMatchObject({ refused: [], rest: { kind: "settled" } });
});

test("rows come back in reverse whatever their size, around junk and a cut last line", async () => {
  const home = scratchHome();
  const row = fc.tuple(fc.string({ unit: "grapheme", maxLength: 4 }), fc.constantFrom(1, 9000, 70_000));
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { maxLength: 6 }),
      fc.constantFrom("\n", "\r\n", "\n\n7\n\0\n"),
      async (parts, gap) => {
        const rows = parts.map(([text, times]) => ({ text: text.repeat(times) }));
        const file = home.write("t.jsonl", `${rows.map((item) => JSON.stringify(item) + gap).join("")}{"cut":`);
        expect(await Array.fromAsync(rowsFromEnd(file))).toEqual(rows.toReversed());
      },
    ),
    { seed: 3, numRuns: 40 },
  );
});

test("a row past the size limit is passed over", async () => {
  const file = fileOf([{ n: 1 }, { text: "x".repeat(MAX_ROW_BYTES) }, { n: 3 }]);
  expect(await Array.fromAsync(rowsFromEnd(file))).toEqual([{ n: 3 }, { n: 1 }]);
});

test("any rows at all give a tail, and every refused prompt is one of them", async () => {
  const home = scratchHome();
  const id = fc.constantFrom("a", "b", "c", null, 7);
  const row = fc.tuple(
    fc.constantFrom(...Object.values(ROWS), { type: "user" }),
    fc.record(
      { uuid: id, parentUuid: id, message: fc.jsonValue({ maxDepth: 2 }), timestamp: fc.jsonValue({ maxDepth: 0 }) },
      { requiredKeys: ["uuid"] },
    ),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      const tail = await readTail(
        home.write("t.jsonl", rows.map(([base, junk]) => JSON.stringify({ ...base, ...junk })).join("\n")),
      );
      expect(tail.refused.length).toBeLessThanOrEqual(rows.filter(([base]: any) => base.type === "user").length);
      expect((tail.rest as any).at ?? 0).not.toBeNaN();
    }),
    { seed: 4, numRuns: 200 },
  );
});
