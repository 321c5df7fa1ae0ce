// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are OpenClaw's variables
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applySources, editConfig } from "../../src/config/edit/apply.ts";
import { planEdits } from "../../src/config/edit/plan.ts";
import { inBlock, remove, renameKey, set } from "../../src/config/edit/steps.ts";
import { scratchHome } from "../support/scratch.ts";

const read = (file: string) => readFileSync(file, "utf8");

function homeWith(text: string, env: Record<string, string> = {}) {
  const home = scratchHome();
  const file = home.write(".openclaw/openclaw.json", text);
  return { home, file, place: { paths: home.paths, env: { ...home.env, ...env } } };
}

test("an edit keeps comments, quoting, a byte-order mark and CRLF, and is backed up (rule 22)", () => {
  const saved = (...lines: string[]) => `\ufeff${lines.join("\r\n")}\r\n`;
  const top = ["// mine 🦞", "{", `\tdefault: 'say "hi"', /* why */`];
  const before = saved(...top, "\tlist: [1, 2],", "\tgone: 1,", "\tlast: 0x10 // hex", "}");
  const { file, place } = homeWith(before);
  const edits = [set(["list"], [1, 3, 2]), remove(["gone"]), set(["a", "b"], true)];
  const { backups } = editConfig(place, edits);
  expect(read(file)).toBe(
    saved(...top, "\tlist: [1, 3, 2],", "\tlast: 0x10, // hex", '\t"a": {', '\t\t"b": true', "\t}", "}"),
  );
  expect(backups.map(read)).toEqual([before]);
  expect(statSync(backups[0]).mode & 0o777).toBe(0o600);

  const { ino } = statSync(file);
  expect(editConfig(place, edits)).toMatchObject({ steps: [], backups: [] });
  expect(statSync(file).ino).toBe(ino);
});

test("a variable is never written out, even when its value moves or its key is renamed (rule 22)", () => {
  const { file, place } = homeWith('{ a: ["${KEY}", "x", "y"], b: { c: "${KEY}" /* kept */ } }', { KEY: "hush" });
  editConfig(place, [set(["a"], ["x", "y", "hush"]), set(["b"], { c: "hush", d: 1 }), renameKey(["b"], "e")]);
  expect(read(file)).toBe('{ a: ["x", "y", "${KEY}"], "e": { c: "${KEY}", "d": 1 /* kept */ } }');
});

test("an edit lands in the included file that holds the value (rule 22)", () => {
  const root = '{ a: { $include: ["./one.json5", "./two.json5"] }, b: { $include: "./b.json5" } }';
  const { home, file, place } = homeWith(root);
  const one = home.write(".openclaw/one.json5", "{ list: [1, 2], both: 1, own: 1 }");
  const two = home.write(".openclaw/two.json5", "{ list: [3], both: 2 }");
  const b = home.write(".openclaw/b.json5", "{ x: 1 }");
  editConfig(place, [set(["a"], { list: [1, 3, 4], own: 2 }), set(["b", "y"], 2)]);
  expect([file, one, two, b].map(read)).toEqual([
    root,
    "{ list: [1], own: 2 }",
    "{ list: [3, 4] }",
    '{ x: 1, "y": 2 }',
  ]);
});

test("an edit that would reach a second place through a shared include is refused", () => {
  const { home, place } = homeWith('{ a: { $include: "./s.json5" }, b: { $include: "./s.json5" } }');
  const shared = home.write(".openclaw/s.json5", "{ x: 1 }");
  expect(() => editConfig(place, [set(["a", "x"], 2)])).toThrow(/would change others too/);
  expect(read(shared)).toBe("{ x: 1 }");
});

test("a symlink and the file's mode survive (rule 22)", () => {
  const home = scratchHome();
  const real = home.write("dot files/openclaw.json", "{}");
  chmodSync(real, 0o640);
  mkdirSync(home.paths.openclawDir);
  symlinkSync(real, home.paths.configFile);
  editConfig(home, [set(["a"], 1)]);
  expect(lstatSync(home.paths.configFile).isSymbolicLink()).toBe(true);
  expect([JSON.parse(read(real)), statSync(real).mode & 0o777]).toEqual([{ a: 1 }, 0o640]);
});

test("a plan writes nothing, and a new file is private", () => {
  const home = scratchHome();
  planEdits(home, [set(["a"], 1)]);
  expect(existsSync(home.paths.openclawDir)).toBe(false);
  editConfig(home, [set(["a"], 1)]);
  expect(statSync(home.paths.configFile).mode & 0o777).toBe(0o600);
});

test("an edit may leave an old fault, but not add one", () => {
  const home = scratchHome();
  home.configure({ pool: { stratgy: "x" } });
  expect(editConfig(home, [set(inBlock("pool", "minDwellMs"), 5)]).steps).toHaveLength(1);
  expect(() => editConfig(home, [set(inBlock("pool", "minDwellMs"), -5)])).toThrow(/pool.minDwellMs must be/);
});

test("another editor's change is never overwritten (rule 22)", () => {
  const { file, place } = homeWith("{ a: 1 }");
  const plan = planEdits(place, [set(["b"], 2)]);
  writeFileSync(file, "{ a: 2 }");
  expect(() => applySources(place, plan.sources)).toThrow(/changed by something else/);

  let calls = 0;
  editConfig(place, () => {
    if (++calls === 2) writeFileSync(file, "{ a: 3 }");
    return [set(["b"], 2)];
  });
  expect(read(file)).toBe('{ a: 3, "b": 2 }');
});

test("a file that is read-only by OpenClaw's switch, or is not UTF-8, is left alone", () => {
  const { file, place } = homeWith("{}");
  const readOnly = { ...place, env: { ...place.env, OPENCLAW_CONFIG_READONLY: "1" } };
  expect(() => editConfig(readOnly, [set(["a"], 1)])).toThrow(/OPENCLAW_CONFIG_READONLY/);
  writeFileSync(file, "{} // café", "latin1");
  expect(() => editConfig(place, [set(["a"], 1)])).toThrow(/not UTF-8/);
  expect(readFileSync(file, "latin1")).toBe("{} // café");
});

test("any value can be edited into any other, in any layout, and plain JSON stays plain", async () => {
  const { file, place } = homeWith("{}");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 2, null, "a", "// \n", "🦞"),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("a", "b", "c d", "constructor"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const commented = (text: string) => text.replaceAll("\n", " // note\n");
  const property = fc.property(value, value, fc.constantFrom(0, 2, "\t"), fc.boolean(), (from, to, indent, notes) => {
    const text = JSON.stringify({ x: from }, null, indent);
    writeFileSync(file, notes ? commented(text) : text);
    const { sources, result } = planEdits(place, [set(["x"], to)]);
    expect(result.hostConfig).toEqual({ x: to });
    if (!notes) expect(JSON.parse(sources[0].after)).toEqual({ x: to });
  });
  await fc.assert(property, { seed: 22, numRuns: 600 });
});
