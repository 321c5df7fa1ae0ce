import { existsSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { apps, openApp } from "open";
import which from "which";

export const BROWSERS = ["private", "normal", "none"] as const;
/** A private window is signed in to nobody, so it cannot hand over the account that the browser is already using. */
export type Browser = (typeof BROWSERS)[number];

const PRIVATE_FLAGS = { chrome: "--incognito", firefox: "--private-window", brave: "--incognito", edge: "--inPrivate" };

const RELAY = '#!/bin/sh\nprintf %s "$1" > "$0.part" && mv "$0.part" "$0.url"\n';

const isLinux = (env: NodeJS.ProcessEnv) => process.platform === "linux" && !env.WSL_DISTRO_NAME;

export const hasDisplay = (env: NodeJS.ProcessEnv) => !isLinux(env) || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);

/** Starts the first of these browsers that is installed, with its arguments, and returns whether there was one. */
export async function openWithFlags(browsers: Record<string, string[]>, env: NodeJS.ProcessEnv): Promise<boolean> {
  for (const [browser, args] of hasDisplay(env) ? Object.entries(browsers) : []) {
    try {
      const names = [apps[browser as keyof typeof PRIVATE_FLAGS]].flat();
      // Given a list, `open` waits for each try to exit, which a launcher does at once but a Linux browser does not.
      const app = isLinux(env)
        ? names.map((name) => which.sync(name, { nothrow: true, path: env.PATH })).find(Boolean)
        : names;
      if (!app) continue;
      await openApp(app, { arguments: args, newInstance: true });
      return true;
    } catch {
      // This browser is not installed.
    }
  }
  return false;
}

/** Returns whether a window opened. It never settles for a normal one. */
export const openPrivately = (url: string, env: NodeJS.ProcessEnv) =>
  openWithFlags(Object.fromEntries(Object.entries(PRIVATE_FLAGS).map(([name, flag]) => [name, [flag, url]])), env);

/**
 * A value for BROWSER that hands us the address instead of opening it. That address calls back to `claude` by itself,
 * while the one that it prints ends in a code to paste. Windows cannot run the script, so it gets only the latter.
 */
export function relayBrowser(onUrl: (url: string) => void): { command: string; close: () => void } {
  const folder = mkdtempSync(join(tmpdir(), "multi-clawd-"));
  const command = join(folder, "browser");
  writeFileSync(command, RELAY, { mode: 0o700 });
  const watcher = watch(folder, () => {
    if (!existsSync(`${command}.url`)) return;
    watcher.close();
    onUrl(readFileSync(`${command}.url`, "utf8"));
  });
  const close = () => {
    watcher.close();
    rmSync(folder, { recursive: true, force: true });
  };
  return { command, close };
}
