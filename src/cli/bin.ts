#!/usr/bin/env node
// The program loads after the check, since an old Node would stop at it with a syntax error.
import about from "../../package.json" with { type: "json" };

const majorOf = (version: string) => Number(/\d+/.exec(version)?.[0]);

if (majorOf(process.version) < majorOf(about.engines.node)) {
  console.error(`error: multi-clawd needs Node ${about.engines.node}, and this is ${process.version}`);
  console.error("next: install a newer Node, from https://nodejs.org or your package manager");
  process.exit(1);
}

process.getBuiltinModule("node:module").enableCompileCache();
const { main } = await import("./main.ts");
await main(process.argv.slice(2), process.env);
