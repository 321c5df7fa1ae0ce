// The licences of the libraries that the build bundles.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile, Plugin } from "esbuild";

/** Adds to `folders` each package of which a build keeps any code. */
export const bundledPackages = (folders: Set<string>): Plugin => ({
  name: "bundled-packages",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const { inputs } of Object.values<Metafile["outputs"][string]>(metafile?.outputs ?? {})) {
        for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
          const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
          if (folder && bytesInOutput > 0) folders.add(folder);
        }
      }
    });
  },
});

function entryOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const bare = `The package has no licence file. Its author is ${author?.name ?? author ?? "not named"}.`;
  return `${name} ${version} (${license ?? "see below"})\n\n${texts.join("\n\n") || bare}\n`;
}

export const noticeFor = (folders: Iterable<string>) =>
  ["multi-clawd bundles these libraries.\n", ...[...new Set([...folders].map(entryOf))].sort()].join(
    `\n${"-".repeat(80)}\n\n`,
  );
