import { cp, writeFile } from "node:fs/promises";
import { build, defineConfig, type Options } from "tsup";
import { manifest } from "./schemas/manifest.ts";
import { narrowBuiltins } from "./scripts/build/builtins.ts";
import { bundledPackages, noticeFor } from "./scripts/build/notice.ts";
import { buildPage } from "./scripts/build/page.ts";

const bundled = new Set<string>();

/** better-sqlite3 looks for its binaries in ../prebuilds, so every chunk is one folder below dist/. */
const bundle = (entry: Record<string, string>, chunkFolder: string): Options => ({
  entry,
  format: "esm",
  target: "node22",
  silent: true,
  removeNodeProtocol: false,
  // Everything is bundled: the host copies a plugin's dependencies at each load, and the CLI starts faster.
  external: [/^openclaw\//, "@lydell/node-pty"],
  esbuildPlugins: [narrowBuiltins, bundledPackages(bundled)],
  esbuildOptions(options) {
    options.chunkNames = `${chunkFolder}/[name]-[hash]`;
    // Its default build loads its own parts in a way that a bundler cannot follow.
    options.alias = { "jsonc-parser": "jsonc-parser/lib/esm/main.js" };
    options.define = { ...options.define, __dirname: "import.meta.dirname", __filename: "import.meta.filename" };
    options.banner = {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    };
  },
});

export default defineConfig({
  ...bundle({ "multi-clawd": "src/cli/bin.ts", hook: "src/terminal/hook-client.ts" }, "chunks"),
  clean: true,
  async onSuccess() {
    // The plugin shares no file with the command, so that `setup` can give the host the plugin alone.
    const plugin = { "plugin/index": "src/plugin/index.ts", "plugin/catalog": "src/plugin/catalog-entry.ts" };
    await build({ ...bundle(plugin, "plugin"), config: false });
    await cp("node_modules/better-sqlite3/prebuilds", "dist/prebuilds", { recursive: true });
    // The PTY library loads its own files by path, and npm fetches only this platform's binary.
    await cp("node_modules/@lydell", "dist/node_modules/@lydell", { recursive: true });
    await buildPage([bundledPackages(bundled)]);
    await writeFile("dist/THIRD-PARTY-LICENSES.txt", noticeFor(bundled));
    await writeFile("openclaw.plugin.json", `${JSON.stringify(manifest, null, 2)}\n`);
  },
});
