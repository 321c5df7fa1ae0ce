// What setup replaced, so that uninstall can put it back.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { asList, dig, entriesOf, isObject, type JsonObject, parseObject } from "../../schemas/json.ts";
import type { Edits } from "../config/edit/plan.ts";
import { remove, set } from "../config/edit/steps.ts";
import type { Paths } from "../config/paths.ts";
import { readAuthored } from "../config/read.ts";
import { replaceFileSync } from "../files/replace.ts";
import { CHAIN, MODELS, POLICY } from "./wiring.ts";

/** Those that setup may have to make, the innermost first. */
const SECTIONS = [
  MODELS,
  POLICY,
  ["agents", "defaults"],
  ["agents"],
  ["models", "providers"],
  ["models"],
  ["plugins", "entries"],
  ["plugins"],
];

const fileIn = ({ stateDir }: Paths) => join(stateDir, "setup.json");

const readReceipt = (paths: Paths) =>
  existsSync(fileIn(paths)) ? parseObject(readFileSync(fileIn(paths), "utf8")) : undefined;

export const authoredConfig = ({ configFile }: Paths): JsonObject =>
  existsSync(configFile) ? readAuthored(configFile) : {};

/** Call after a change, with the config as it was written before. */
export function keepReceipt(paths: Paths, before: JsonObject): void {
  const earlier = readReceipt(paths);
  const [was, is] = [before, authoredConfig(paths)].map((config) => dig(config, ...CHAIN));
  const original =
    isDeepStrictEqual(was, dig(earlier, "chain", "after")) && earlier?.chain ? dig(earlier, "chain", "before") : was;
  const chain = isDeepStrictEqual(was, is) ? earlier?.chain : { before: original, after: is };
  const absent = SECTIONS.filter((path) => dig(before, ...path) === undefined).map((path) => path.join("."));
  mkdirSync(paths.stateDir, { recursive: true, mode: 0o700 });
  const receipt = { chain, made: [...new Set([...asList(earlier?.made), ...absent])] };
  replaceFileSync(fileIn(paths), JSON.stringify(receipt), { mode: 0o600 });
}

/** The chain from before setup, unless the user has changed it since. */
export function restoreChain(paths: Paths): Edits {
  const chain = readReceipt(paths)?.chain;
  const isUntouched = chain && isDeepStrictEqual(dig(authoredConfig(paths), ...CHAIN), dig(chain, "after"));
  return isUntouched ? set(CHAIN, dig(chain, "before")) : [];
}

/** Takes out the sections that setup made, where they are empty again. */
export function dropMadeSections(paths: Paths): Edits {
  const made = asList(readReceipt(paths)?.made);
  return SECTIONS.filter((path) => made.includes(path.join("."))).map((path) => ({ hostConfig }) => {
    const section = dig(hostConfig, ...path);
    // An empty policy is what keeps the keys of `models` from being an allowlist.
    const isNeeded = path === POLICY && entriesOf(dig(hostConfig, ...MODELS)).length > 0;
    return isObject(section) && entriesOf(section).length === 0 && !isNeeded ? remove(path) : [];
  });
}

export const discardReceipt = (paths: Paths) => rmSync(fileIn(paths), { force: true });
