import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import JSON5 from "json5";
import { type StandInApi, tokenOf } from "../../support/api/index.ts";
import { HOST_BIN, type Home, ROOT } from "../../support/home.ts";

export const configText = (home: Home) => readFileSync(home.paths.configFile, "utf8");
export const hostOf = (home: Home) => JSON5.parse(configText(home));
export const blockOf = (home: Home) => hostOf(home).plugins.entries["multi-clawd"].config;

/** Puts a shell script first on PATH. */
export function script(home: Home, name: string, body: string): string {
  const file = home.write(`bin/${name}`, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o755);
  home.env.PATH = [dirname(file), home.env.PATH].join(delimiter);
  return file;
}

export function withoutOpenClaw(home: Home): void {
  const bin = join(home.dir, "only-claude");
  mkdirSync(bin);
  symlinkSync(join(HOST_BIN, "claude"), join(bin, "claude"));
  home.env.PATH = home.env.PATH.replace(HOST_BIN, bin);
}

/** This very build is already installed, so setup has no reason to start the host. */
export function withPluginInstalled(home: Home): void {
  mkdirSync(join(home.paths.openclawDir, "extensions"), { recursive: true });
  symlinkSync(ROOT, join(home.paths.openclawDir, "extensions", "multi-clawd"));
}

/** Runs the command, and fails unless it succeeds. */
export async function ok(home: Home, ...args: string[]): Promise<string> {
  const { all, failed } = await home.cli(args, { all: true });
  if (failed) throw new Error(String(all));
  return String(all);
}

/** The code that is pasted, or that the browser brings back, is the name of whoever signs in. */
export function acceptCodes(api: StandInApi): void {
  api.routes["/v1/oauth/token"] = (body) => {
    const { code } = JSON.parse(body);
    return {
      access_token: tokenOf(code),
      refresh_token: `refresh-${tokenOf(code)}`,
      expires_in: 28_800,
      scope: "user:inference user:profile",
      account: { uuid: `id-${code}`, email_address: `${code}@example.com` },
      organization: { uuid: `org-${code}` },
    };
  };
}
