import { lstatSync, mkdirSync, readFileSync, rmdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { editJson } from "../../src/claude/edit-json.ts";
import { scratchHome } from "../support/scratch.ts";

const put = (path: string[], value: unknown) => () => [{ path, value }];

test("an edit keeps the layout, byte-order mark, symlink and mode, and is backed up (rule 22)", async () => {
  const home = scratchHome();
  const before = '\ufeff{\r\n\t"list": [1, 2],\r\n\t"last": true\r\n}\r\n';
  const real = join(home.dir, "real.json");
  const file = join(home.dir, "settings.json");
  writeFileSync(real, before, { mode: 0o640 });
  symlinkSync(real, file);
  await editJson(file, put(["a", "b"], 1), { backup: true });
  expect(readFileSync(real, "utf8")).toBe(before.replace("true", 'true,\r\n\t"a": {\r\n\t\t"b": 1\r\n\t}'));
  expect([lstatSync(file).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(`${file}.multi-clawd.bak`, "utf8")).toBe(before);
});

test("an edit waits for Claude Code's lock, and builds on what was written under it", async () => {
  const file = scratchHome().write(".claude.json", {});
  mkdirSync(`${file}.lock`);
  const edits = ["a", "b", "c"].map((key) => editJson(file, put([key], 1)));
  await new Promise((resolve) => setTimeout(resolve, 50));
  writeFileSync(file, '{"claude": 1}');
  rmdirSync(`${file}.lock`);
  await Promise.all(edits);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ claude: 1, a: 1, b: 1, c: 1 });
});

test("a broken file is named and left alone", async () => {
  const file = scratchHome().write("settings.json", '{"cut": ');
  await expect(editJson(file, put(["a"], 1))).rejects.toThrow(`${file} does not hold a JSON object`);
  expect(readFileSync(file, "utf8")).toBe('{"cut": ');
});

test("setting or removing a key changes no other, in any layout", async () => {
  const home = scratchHome();
  const key = fc.constantFrom("a", "b", 'c "d"');
  const value = fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined });
  const cases = [fc.dictionary(key, fc.jsonValue({ maxDepth: 1 })), fc.constantFrom(0, 2, "\t"), key, value] as const;
  const property = fc.asyncProperty(...cases, async (before, indent, name, next) => {
    const file = home.write("any.json", JSON.stringify(before, null, indent));
    await editJson(file, put([name], next));
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(JSON.parse(JSON.stringify({ ...before, [name]: next })));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
