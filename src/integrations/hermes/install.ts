import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import which from "which";
import { Fault } from "../../../schemas/fault.ts";
import { asList, asText, parseObject } from "../../../schemas/json.ts";
import { readText } from "../../claude/files.ts";
import type { Run } from "../../claude/run.ts";
import { expandPath } from "../../config/paths.ts";

export interface Hermes {
  root: string;
  profile: string;
  /** The profile's folder: the root itself for `default`. */
  home: string;
  /** The interpreter that can import Hermes' modules. */
  python: string;
  /** Hermes' own code that puts them on the path, where it manages its Python itself. */
  prelude?: string;
}

interface Search {
  env: NodeJS.ProcessEnv;
  home: string;
  platform: NodeJS.Platform;
  run: Run;
  profile?: string;
  python?: string;
}

type Runtime = Pick<Hermes, "python" | "prelude">;

/** A managed install has no virtual environment. Its launcher prints `[python, -I, -c, code]` for running a module. */
async function askLauncher(launcher: string | null | undefined, { run, env }: Search): Promise<Runtime | undefined> {
  if (!launcher) return undefined;
  const argv = [launcher, "--print-runtime-command", "--module", "__future__"] as const;
  const { stdout } = await run(argv, { env: env as Record<string, string>, timeoutMs: 60_000 });
  const [python, , flag, prelude] = asList(parseObject(`{"argv":${stdout}}`)?.argv).map(asText);
  return python && flag === "-c" ? { python, prelude } : undefined;
}

async function findRuntime(root: string, search: Search): Promise<Runtime> {
  const { env, home, platform, python } = search;
  const [bin, name] = platform === "win32" ? ["Scripts", "python.exe"] : ["bin", "python"];
  const launcherIn = (path: string | undefined) => which.sync("hermes", { nothrow: true, path });
  const firstOf = (paths: string[]) => paths.filter(existsSync).map((path) => ({ python: path }))[0];
  const checkouts = [root, join(home, ".hermes"), "/usr/local/lib"].map((dir) => join(dir, "hermes-agent"));
  const managed = checkouts.map((dir) => launcherIn(join(dir, ".hermes", "bin"))).find(Boolean);
  const onPath = launcherIn(env.PATH ?? env.Path);
  const environments = [
    ...checkouts.flatMap((dir) => ["venv", ".venv"].map((venv) => join(dir, venv, bin, name))),
    // pipx and uv link the launcher from inside the environment.
    ...(onPath ? [join(dirname(realpathSync(onPath)), name)] : []),
  ];
  // An update to a managed install can leave the old environment behind.
  const found = python
    ? firstOf([expandPath(python, home)])
    : ((await askLauncher(managed, search)) ?? firstOf(environments) ?? (await askLauncher(onPath, search)));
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
  return { root, profile, home: folder, ...(await findRuntime(root, search)) };
}
