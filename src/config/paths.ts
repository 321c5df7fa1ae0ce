import { homedir } from "node:os";
import { join, resolve } from "node:path";

type Env = NodeJS.ProcessEnv;

export interface Paths {
  /** The user's home, where Claude Code keeps the native login. */
  home: string;
  openclawDir: string;
  configFile: string;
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
  const openclawDir = setting("OPENCLAW_STATE_DIR", openclawHome) ?? join(openclawHome, `.openclaw${suffix}`);
  const stateDir = join(openclawDir, "state", "multi-clawd");
  return {
    home,
    openclawDir,
    configFile: setting("OPENCLAW_CONFIG_PATH", openclawHome) ?? join(openclawDir, "openclaw.json"),
    stateDir,
    storeFile: join(stateDir, "pool.sqlite"),
    secretsDir: join(stateDir, "secrets"),
  };
}
