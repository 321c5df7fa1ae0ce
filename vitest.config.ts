import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { HOST_WEDGED } from "./test/support/wedged.ts";

/** A file that starts a gateway takes minutes, and would leave the other workers idle if it came last. */
class GatewaysFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (/Gateway[(.]/.test(readFileSync(moduleId, "utf8")) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const limits = { testTimeout: 180_000, hookTimeout: 300_000, retry: { count: 1, condition: HOST_WEDGED } };
const project = (name: string, include: string[], exclude: string[] = []) => ({
  test: { name, include, exclude: ["**/node_modules/**", ...exclude], ...limits },
});

export default defineConfig({
  test: {
    globalSetup: process.env.SKIP_BUILD ? [] : ["test/support/package.ts"],
    // Most tests wait on real programs, so two cores are kept busy only by four.
    maxWorkers: 4,
    sequence: { sequencer: GatewaysFirst },
    projects: [
      project("main", ["test/**/*.test.ts"], ["test/oldest/**", "test/soak/**"]),
      project("oldest", ["test/oldest/*.test.ts"]),
      project("soak", ["test/soak/*.test.ts"]),
    ],
  },
});
