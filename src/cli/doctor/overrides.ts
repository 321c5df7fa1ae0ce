import { join } from "node:path";
import type { Result } from "../../../schemas/output/doctor.ts";
import { findOverrides, isOverride } from "../../claude/overrides.ts";
import { expandPath } from "../../config/paths.ts";
import { about, type Check, fail, info, orOk, type Scene, warn } from "./check.ts";

function inEnvironment({ env, config }: Scene): Result[] {
  const refs = config.accounts.flatMap(({ login }) => (login.kind === "token-ref" ? login.ref.id : []));
  return Object.entries(env)
    .filter(([name, value]) => value && isOverride(name, value) && name !== "CLAUDE_CONFIG_DIR" && !refs.includes(name))
    .map(([name]) => warn(`${name} is set. Pooled turns drop it, but plain \`claude\` uses it`, `unset ${name}`));
}

async function inSettings({ config, paths }: Scene): Promise<Result[]> {
  const fix = "remove that setting";
  const shared = await findOverrides(paths.home, { user: false });
  const own = config.accounts.map(async ({ id, folder }) =>
    (await findOverrides(folder, { user: true }))
      .filter((found) => !shared.includes(found))
      .map((found) => about(id, fail(`${found}, which would displace its login, so it cannot run`, fix))),
  );
  const here = await findOverrides(paths.home, { user: false, projectDir: process.cwd() });
  return [
    ...shared.map((found) => fail(`${found}, so no account can run`, "ask whoever manages this machine")),
    ...(await Promise.all(own)).flat(),
    ...here
      .filter((found) => !shared.includes(found))
      .map((found) => warn(`${found}, so no account can run in a terminal in this directory`, fix)),
  ];
}

/** Naming `~/.claude` is not the same as leaving the variable unset: the profile and the Keychain entry both move. */
function configDirs({ env, config, paths }: Scene): Result[] {
  const standard = join(paths.home, ".claude");
  const effect = "so Claude Code looks for another .claude.json, and on macOS another Keychain entry";
  const results = config.accounts
    .filter(({ login, folder }) => login.kind === "folder" && folder === standard)
    .map(({ id }) =>
      about(id, warn(`its configDir is the default folder, ${effect}`, "give it native: true instead of configDir")),
    );
  if (!env.CLAUDE_CONFIG_DIR) return results;
  const inherited =
    expandPath(env.CLAUDE_CONFIG_DIR, paths.home) === standard
      ? warn(`CLAUDE_CONFIG_DIR is set to the default folder, ${effect}`, "unset CLAUDE_CONFIG_DIR")
      : info(`CLAUDE_CONFIG_DIR is set to ${env.CLAUDE_CONFIG_DIR}. No account uses it, not even the native one`);
  return [...results, inherited];
}

export const overridesCheck: Check = {
  id: "overrides",
  title: "Overriding credentials",
  run: async (scene) =>
    orOk(
      [...(await inSettings(scene)), ...inEnvironment(scene), ...configDirs(scene)],
      "Nothing in the environment or the settings displaces a login",
    ),
};
