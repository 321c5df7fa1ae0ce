// Real Chromium, which can reach loopback and nothing else, and the dashboard that it looks at.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import which from "which";
import type { Home } from "../support/home.ts";

export const launchBrowser = (home: Home) =>
  chromium.launch({
    executablePath: which.sync("chromium"),
    env: home.env,
    args: [`--proxy-server=${home.env.HTTPS_PROXY}`, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

export async function startDashboard(home: Home, command: string, args = ["--no-open", "--port", "0"], env = {}) {
  const child = home.run(command, ["dashboard", ...args], { env });
  const [address] = await Promise.race([
    once(createInterface(child.stdout!), "line"),
    child.then(({ stderr }) => Promise.reject(new Error(`The dashboard exited: ${stderr}`))),
  ]);
  const { origin, port, hash } = new URL(address);
  const stop = () => {
    child.kill();
    return child;
  };
  return {
    address: String(address),
    origin,
    port,
    pid: child.pid!,
    key: new URLSearchParams(hash.slice(1)).get("key")!,
    stop,
  };
}
