// The `openclaw` command, for what only the host may do: install a plugin under its own policy, and restart.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { Fault } from "../../schemas/fault.ts";
import { keepingLayout } from "../config/edit/layout.ts";
import type { Place } from "../config/edit/plan.ts";
import { redact } from "../config/redact.ts";
import { type Copy, isSameBuild, pluginCopy, stagePlugin } from "./package.ts";
import { authoredConfig } from "./receipt.ts";

const TIME_LIMIT_MS = 10 * 60_000;

async function openclaw(
  { env, paths }: Place,
  args: string[],
  next: string,
  more: NodeJS.ProcessEnv = {},
): Promise<string> {
  // The host's command takes a profile only from --profile, which sets these.
  const where = env.OPENCLAW_PROFILE
    ? { OPENCLAW_STATE_DIR: paths.openclawDir, OPENCLAW_CONFIG_PATH: paths.configFile }
    : {};
  const options = { env: { ...env, ...where, ...more }, extendEnv: false, timeout: TIME_LIMIT_MS };
  const { all, failed, code } = await execa("openclaw", args, {
    ...options,
    stdin: "ignore",
    all: true,
    reject: false,
  });
  const said = String(
    redact(
      stripVTControlCharacters(all ?? "")
        .trim()
        .split("\n")
        .slice(-12)
        .join("\n"),
    ),
  );
  if (failed) throw new Fault(`\`openclaw ${args.slice(0, 2).join(" ")}\` failed:\n${said || code}`, { next });
  return said;
}

/**
 * These commands rewrite the config without its comments, and refuse most includes. So they get a merged copy to
 * rewrite, which stands beside the real file because the host installs into the config's folder. A running gateway
 * does the work itself on the real file, whose layout is then put back.
 */
async function managePlugins(place: Place, argsIn: (scratch: string) => string[]): Promise<void> {
  const { stateDir, configFile } = place.paths;
  const folder = dirname(configFile);
  for (const path of [stateDir, folder]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(stateDir, `${PLUGIN_ID}-install-`));
  const copy = join(folder, `${basename(scratch)}.json`);
  const discard = () => {
    // The host names its backups after the copy.
    const copies = readdirSync(folder).filter((name) => name.startsWith(basename(copy)));
    for (const path of [scratch, ...copies.map((name) => join(folder, name))])
      rmSync(path, { recursive: true, force: true });
  };
  process.once("exit", discard);
  try {
    writeFileSync(copy, JSON.stringify(authoredConfig(place.paths)), { mode: 0o600 });
    const next = "openclaw doctor; or stop the gateway, and run this again";
    await keepingLayout(place, () =>
      openclaw(place, ["plugins", ...argsIn(scratch)], next, { OPENCLAW_CONFIG_PATH: copy }),
    );
  } finally {
    process.off("exit", discard);
    discard();
  }
}

export async function installPlugin(place: Place, own: Copy): Promise<void> {
  await managePlugins(place, (scratch) => {
    const staged = stagePlugin(own.root, join(scratch, PLUGIN_ID));
    return ["install", "--force", "--accept-capabilities", staged];
  });
  if (isSameBuild(pluginCopy({}, place.paths), own)) return;
  throw new Fault(`OpenClaw reported no error, but the plugin is not in ${place.paths.extensionsDir}`, {
    next: `openclaw plugins inspect ${PLUGIN_ID}`,
  });
}

export const uninstallPlugin = (place: Place) => managePlugins(place, () => ["uninstall", PLUGIN_ID, "--force"]);

/** Returns what the host said, which is also how it reports that no gateway is running. */
export const restartGateway = (place: Place) => openclaw(place, ["gateway", "restart"], "openclaw gateway status");
