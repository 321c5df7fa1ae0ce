// Runs every *.bench.ts here, or those named: npm run bench -- gateway
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { pack } from "../test/support/package.ts";

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. There are: ${all.join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
await pack();
for (const name of names) {
  console.log(`\n${name}`);
  await import(`./${name}.bench.ts`);
}
