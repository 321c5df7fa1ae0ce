import type { Static, TSchema } from "@sinclair/typebox";
import { Value } from "@sinclair/typebox/value";
import { expect } from "vitest";

/** A command's `--json` output, once it is seen to fit its schema and to hold nothing that the schema leaves out. */
export function reportOf<T extends TSchema>(schema: T, { stdout, stderr }: { stdout: unknown; stderr: unknown }) {
  expect(stdout, String(stderr)).not.toBe("");
  const report = JSON.parse(String(stdout));
  expect([...Value.Errors(schema, report)].map(({ path, message }) => `${path}: ${message}`)).toEqual([]);
  expect(Value.Clean(schema, structuredClone(report))).toEqual(report);
  return report as Static<T>;
}
