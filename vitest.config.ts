import { defineConfig } from "vitest/config";

const limits = { testTimeout: 120_000, hookTimeout: 300_000 };
const project = (name: string, include: string[], exclude: string[] = []) => ({
  test: { name, include, exclude: ["**/node_modules/**", ...exclude], ...limits },
});

export default defineConfig({
  test: {
    globalSetup: process.env.SKIP_BUILD ? [] : ["test/support/package.ts"],
    maxWorkers: 3,
    projects: [
      project("main", ["test/**/*.test.ts"], ["test/oldest/**", "test/soak/**"]),
      project("oldest", ["test/oldest/*.test.ts"]),
      project("soak", ["test/soak/*.test.ts"]),
    ],
  },
});
