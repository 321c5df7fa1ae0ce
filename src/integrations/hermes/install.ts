import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import which from "which";
import { Fault } from "../../../schemas/fault.ts";
import { readText } from "../../claude/files.ts";
import { expandPath } from "../../config/paths.ts";

export interface Hermes {
  root: string;
  profile: string;
  /** The profile's folder: the root itself for `default`. */
  home: string;
  /** The interpreter that can import Hermes' modules. */
  python: string;
}

interface Search {
  env: NodeJS.ProcessEnv;
  home: string;
  platform: NodeJS.Platform;
  profile?: string;
  python?: string;
}

function findPython(root: string, { env, home, platform, python }: Search): string {
  const [bin, name] = platform === "win32" ? ["Scripts", "python.exe"] : ["bin", "python"];
  const checkouts = [root, join(home, ".hermes"), "/usr/local/lib"].map((dir) => join(dir, "hermes-agent"));
  const launcher = which.sync("hermes", { nothrow: true, path: env.PATH ?? env.Path });
  const candidates = [
    ...checkouts.flatMap((dir) => ["venv", ".venv"].map((venv) => join(dir, venv, bin, name))),
    // pipx and uv link the launcher from inside the environment.
    ...(launcher ? [join(dirname(realpathSync(launcher)), name)] : []),
  ];
  const found = (python ? [expandPath(python, home)] : candidates).find((path) => existsSync(path));
  if (found) return found;
  throw new Fault(python ? `There is no Python at ${python}` : `Hermes Agent's Python was not found under ${root}`, {
    next: "multi-clawd hermes doctor --python <the Python that Hermes runs in>",
  });
}

/** The profile that `hermes` itself would use: the one named, then HERMES_HOME's, then the sticky one. */
export async function findHermes(search: Search): Promise<Hermes> {
  const { env, home, platform } = search;
  const usual = platform === "win32" && env.LOCALAPPDATA ? join(env.LOCALAPPDATA, "hermes") : join(home, ".hermes");
  const given = env.HERMES_HOME?.trim() ? expandPath(env.HERMES_HOME, home) : usual;
  const isProfile = basename(dirname(given)) === "profiles";
  const root = isProfile ? dirname(dirname(given)) : given;
  const sticky = isProfile ? basename(given) : (await readText(join(root, "active_profile")))?.trim();
  const profile = search.profile ?? (sticky || "default");
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(profile)) {
    throw new Fault(`"${profile}" is not a Hermes profile name`, { call: true, next: "hermes profile list" });
  }
  const folder = profile === "default" ? root : join(root, "profiles", profile);
  if (!existsSync(root)) throw new Fault(`Hermes Agent has no folder at ${root}`, { next: "hermes setup" });
  if (!existsSync(folder)) throw new Fault(`Hermes has no profile ${profile}`, { next: "hermes profile list" });
  return { root, profile, home: folder, python: findPython(root, search) };
}
