import { realpathSync } from "node:fs";
import { shellWord } from "../../schemas/text.ts";
import { findPaths, type Paths } from "../config/paths.ts";

/** How to start this very program from a place that has neither our PATH nor our variables. */
export interface Self {
  node: string;
  script: string;
  /** What leads to our config, where that is not in the usual place. */
  variables: [name: string, value: string][];
}

export function selfOf(paths: Paths): Self {
  const usual = findPaths({ HOME: paths.home, USERPROFILE: paths.home });
  const isUsual = usual.configFile === paths.configFile && usual.openclawDir === paths.openclawDir;
  const variables = { OPENCLAW_STATE_DIR: paths.openclawDir, OPENCLAW_CONFIG_PATH: paths.configFile };
  const script = realpathSync(process.argv[1] ?? "");
  return { node: process.execPath, script, variables: isUsual ? [] : Object.entries(variables) };
}

/** Statements for `sh` that become this program. An upgrade of Node can move both paths, and then PATH is asked. */
export function shellExec({ node, script, variables }: Self, args: string): string[] {
  const [program, file] = [node, script].map(shellWord);
  return [
    ...variables.map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `[ -x ${program} ] && [ -f ${file} ] && exec ${program} ${file} ${args}`,
    `exec multi-clawd ${args}`,
  ];
}
