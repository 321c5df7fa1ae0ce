// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are OpenClaw's variables
import { writeFileSync } from "node:fs";
import * as fc from "fast-check";
import JSON5 from "json5";
import { expect, test } from "vitest";
import { Fault } from "../../schemas/fault.ts";
import { findPaths } from "../../src/config/paths.ts";
import { readAuthored, readHostConfig } from "../../src/config/read.ts";
import { scratchHome } from "../support/scratch.ts";

/** Reads `/root` from these texts. */
const read = (files: Record<string, string>) => readAuthored("/root", (file) => files[file.slice(1)] ?? "{}");

test.each([
  [{}, "/h/.openclaw/openclaw.json", "/h/.openclaw/extensions"],
  [{ OPENCLAW_PROFILE: "work" }, "/h/.openclaw-work/openclaw.json", "/h/.openclaw-work/extensions"],
  [{ OPENCLAW_HOME: "~/o" }, "/h/o/.openclaw/openclaw.json", "/h/o/.openclaw/extensions"],
  [{ OPENCLAW_CONFIG_PATH: "~/my files/c.json" }, "/h/my files/c.json", "/h/my files/extensions"],
  [{ OPENCLAW_CONFIG_PATH: "/c.json", OPENCLAW_STATE_DIR: "/s" }, "/c.json", "/s/extensions"],
])("with %j the config and the plugin are where the host has them", (env, configFile, extensionsDir) => {
  expect(findPaths({ HOME: "/h", ...env })).toMatchObject({ configFile, extensionsDir });
});

test("JSON5, a byte-order mark, CRLF, includes and variables give what a clean file gives", () => {
  const home = scratchHome();
  home.write(".openclaw/.env", "\ufeffTWO=2\r\n");
  home.write(".openclaw/my parts/a.json5", "\ufeff{ list: ['${ONE}'], kept: 1, own: 0, } // part");
  const text = '\ufeff// mine\r\n{ a: { $include: "./my parts/a.json5", list: ["${TWO}", "$${ONE}"], own: 1 }, }\r\n';
  const file = home.write(".openclaw/openclaw.json", text);
  expect(readHostConfig(file, { ...home.env, ONE: "1" })).toEqual({
    a: { list: ["1", "2", "${ONE}"], kept: 1, own: 1 },
  });
});

const includes = (name: string, times: number) => JSON.stringify({ $include: Array(times).fill(name) });

test.each([
  ["a missing comma", { root: "{\n a: 1\n b: 2 }" }, "/root cannot be read: invalid character 'b' at 3:2"],
  ["a broken include", { root: includes("a", 1), a: "{" }, "/a cannot be read: invalid end of input at 1:2"],
  ["a list", { root: "[]" }, "must hold one object"],
  ["UTF-16", { root: "{\0}\0" }, "UTF-16"],
  ["a circle", { root: includes("a", 1), a: includes("root", 1) }, "/root → /a → /root"],
  ["deep nesting", { root: `{a:${"[".repeat(50_000)}${"]".repeat(50_000)}}` }, "nested over 200 deep"],
  [
    "includes that multiply",
    { root: includes("a", 999), a: includes("b", 999), b: includes("c", 999) },
    "over 1000 includes",
  ],
  ["includes that add up", { root: includes("a", 9), a: `{"a":"${"x".repeat(1 << 20)}"}` }, "over 8 MB"],
])("%s is refused with its cause", (_, files, cause) => {
  expect(() => read(files)).toThrow(cause);
});

test("a file past the limit is refused unread, and its path stays one word in the advice", () => {
  const file = scratchHome().write("$(big) one.json", "");
  writeFileSync(file, Buffer.alloc(8 * 1024 * 1024 + 1));
  const fault = { message: expect.stringContaining("over 8 MB"), next: `multi-clawd config edit '${file}'` };
  expect(() => readAuthored(file)).toThrow(expect.objectContaining(fault));
});

test("any JSON object reads the same as JSON5", async () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (config) => {
    const clean = JSON.stringify(config);
    const typed = `\ufeff// mine\n${JSON5.stringify(JSON.parse(clean), null, 2)}`.replaceAll("\n", "\r\n");
    expect([clean, typed].map((root) => JSON.stringify(read({ root })))).toEqual([clean, clean]);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("any damage to a file gives a config or a Fault, and never reaches a prototype", async () => {
  const whole = '{ a: { $include: ["a", "b"], __proto__: { polluted: 1 } }, b: [1, "x", { $include: "a" }] /* c */ }';
  const pieces = fc.constantFrom(...'{}[],:"\\/*\n\0\ufeff', "$include:", "null", '"root"', "1e999", "\ud800", "");
  const damage = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(4), pieces), { maxLength: 3 });
  const property = fc.property(damage, (cuts) => {
    const root = cuts.reduce((text, [at, length, piece]) => text.slice(0, at) + piece + text.slice(at + length), whole);
    let config: any;
    try {
      config = read({ root, a: '{"__proto__":{"polluted":1}}', b: "{ x: [] }" });
    } catch (error) {
      expect(error).toBeInstanceOf(Fault);
    }
    expect([config?.a?.polluted, ({} as any).polluted]).toEqual([undefined, undefined]);
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});
