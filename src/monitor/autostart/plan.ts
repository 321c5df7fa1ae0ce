import { createHash } from "node:crypto";
import { join } from "node:path";
import { Fault } from "../../../schemas/fault.ts";
import type { Paths } from "../../config/paths.ts";
import type { Autostart, Service, System } from "./autostart.ts";
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import { windows } from "./windows.ts";

const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { linux, darwin: macos, win32: windows };

const ARGS = { daemon: ["daemon"], widget: ["dashboard", "--widget"] };

/** A service starts with a bare environment. These go with it, and none of them is a credential. */
const CARRIED =
  /^(PATH|MULTI_CLAWD_CLAUDE|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY|DISABLE_(TELEMETRY|ERROR_REPORTING|AUTOUPDATER)|CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC)$/i;

const holdsPassword = ([name, value]: [string, string]) => /^https?_proxy$/i.test(name) && value.includes("@");

export interface Installation {
  paths: Paths;
  env: NodeJS.ProcessEnv;
  /** The paths of Node and of our command. */
  node: string;
  script: string;
  platform: NodeJS.Platform;
}

/** How the daemon and the widget start at login here, and the variables that were too secret to write down. */
export function planAutostart({ paths, env, node, script, platform }: Installation) {
  const system = SYSTEMS[platform];
  if (!system) throw new Fault(`There is no start at login for ${platform}`, { next: "multi-clawd daemon" });
  const carried = Object.entries(env).filter(
    (entry): entry is [string, string] => CARRIED.test(entry[0]) && Boolean(entry[1]),
  );
  const variables = {
    ...Object.fromEntries(carried.filter((entry) => !holdsPassword(entry))),
    OPENCLAW_STATE_DIR: paths.openclawDir,
    OPENCLAW_CONFIG_PATH: paths.configFile,
  };
  if (/\p{Cc}/u.test([node, script, ...Object.values(variables)].join())) {
    throw new Fault("A path or a variable holds a control character, which a service file cannot", {
      next: "multi-clawd daemon",
    });
  }

  const isDefault = paths.openclawDir === join(paths.home, ".openclaw");
  const profile = isDefault ? "" : `-${createHash("sha256").update(paths.openclawDir).digest("hex").slice(0, 8)}`;
  const machine = { ...paths, env, uid: process.getuid?.() ?? 0 };
  const plan = (kind: Service["kind"]): Autostart =>
    system(
      { name: `multi-clawd-${kind}${profile}`, kind, argv: [node, script, ...ARGS[kind]], env: variables },
      machine,
    );
  return {
    daemon: plan("daemon"),
    widget: plan("widget"),
    withheld: carried.filter(holdsPassword).map(([name]) => name),
  };
}
