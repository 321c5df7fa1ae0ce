// The `openclaw` command, for what only the host may do: install a plugin under its own policy, and restart.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import which from "which";
import about from "../../package.json" with { type: "json" };
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { Fault } from "../../schemas/fault.ts";
import { keepingLayout } from "../config/edit/layout.ts";
import type { Place } from "../config/edit/plan.ts";
import { redact } from "../config/redact.ts";
import type { Copy } from "./package.ts";
import { authoredConfig } from "./receipt.ts";

const TIME_LIMIT_MS = 10 * 60_000;

export const findOpenClaw = (env: NodeJS.ProcessEnv) =>
  which.sync("openclaw", { nothrow: true, path: env.PATH ?? env.Path }) ?? undefined;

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
 * rewrite. A running gateway does the work itself on the real file, whose layout is then put back.
 */
async function managePlugins(place: Place, argsIn: (scratch: string) => string[]): Promise<void> {
  mkdirSync(place.paths.stateDir, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(place.paths.stateDir, "install-"));
  const discard = () => rmSync(scratch, { recursive: true, force: true });
  process.once("exit", discard);
  try {
    const copy = join(scratch, "openclaw.json");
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

/** Only what a tarball holds is installed, since the package may be a clone with all its tools. */
export const installPlugin = (place: Place, { root }: Copy) =>
  managePlugins(place, (scratch) => {
    const staged = join(scratch, PLUGIN_ID);
    for (const name of ["package.json", ...about.files].filter((file) => existsSync(join(root, file)))) {
      cpSync(join(root, name), join(staged, name), { recursive: true });
    }
    return ["install", "--force", "--accept-capabilities", staged];
  });

export const uninstallPlugin = (place: Place) => managePlugins(place, () => ["uninstall", PLUGIN_ID, "--force"]);

/** Returns what the host said, which is also how it reports that no gateway is running. */
export const restartGateway = (place: Place) => openclaw(place, ["gateway", "restart"], "openclaw gateway status");
