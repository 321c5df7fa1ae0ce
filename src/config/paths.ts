import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

type Env = NodeJS.ProcessEnv;

export interface Paths {
  /** The user's home, where Claude Code keeps the native login. */
  home: string;
  openclawDir: string;
  configFile: string;
  /** Where the host installs plugins. */
  extensionsDir: string;
  /** Our own folder, and what is in it. */
  stateDir: string;
  storeFile: string;
  secretsDir: string;
}

/** An absolute path, with a leading `~` expanded. */
export const expandPath = (path: string, home: string, base = ".") =>
  resolve(
    base,
    path.trim().replace(/^~(?=$|[\\/])/, () => home),
  );

/** Where OpenClaw would look, by the same variables. OpenClaw need not be installed. */
export function findPaths(env: Env): Paths {
  const home = (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  const setting = (name: string, from: string) => (env[name]?.trim() ? expandPath(env[name], from) : undefined);
  const openclawHome = setting("OPENCLAW_HOME", home) ?? home;
  const profile = env.OPENCLAW_PROFILE?.trim();
  const suffix = profile && profile.toLowerCase() !== "default" ? `-${profile}` : "";
  const [ownDir, ownFile] = ["OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH"].map((name) => setting(name, openclawHome));
  const openclawDir = ownDir ?? join(openclawHome, `.openclaw${suffix}`);
  const configFile = ownFile ?? join(openclawDir, "openclaw.json");
  const stateDir = join(openclawDir, "state", "multi-clawd");
  return {
    home,
    openclawDir,
    configFile,
    extensionsDir: join(ownDir || suffix ? openclawDir : dirname(configFile), "extensions"),
    stateDir,
    storeFile: join(stateDir, "pool.sqlite"),
    secretsDir: join(stateDir, "secrets"),
  };
}
