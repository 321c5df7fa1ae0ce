// Where the command was installed from, and how to get a newer one from there. The package is on no registry, where
// its name belongs to someone else, so nothing here ever installs by name.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { Fault } from "../../schemas/fault.ts";
import { asText, parseObject } from "../../schemas/json.ts";
import type { Copy } from "./package.ts";

export type Origin =
  | { kind: "clone"; location: string }
  | { kind: "git"; location: string; installed?: string }
  | { kind: "tarball"; location: string; installed?: string };

const FROM = "multi-clawd update --from <tarball, clone or git URL>";

/** What the user gave to --from. */
export function parseOrigin(text: string): Origin {
  if (/^git(\+\w+)?:\/\//.test(text)) return { kind: "git", location: text };
  const location = resolve(text);
  const stats = statSync(location, { throwIfNoEntry: false });
  if (stats?.isFile()) return { kind: "tarball", location };
  if (stats && existsSync(join(location, ".git"))) return { kind: "clone", location };
  throw new Fault("--from takes a tarball, a clone, or a URL that starts with git+", { call: true, next: FROM });
}

/** npm keeps no record for a global package, so scripts/origin.mjs makes one as the package is installed. */
export function originOf({ root }: Copy): Origin {
  if (existsSync(join(root, ".git"))) return { kind: "clone", location: root };
  const file = join(root, "origin.json");
  const record = existsSync(file) ? parseObject(readFileSync(file, "utf8")) : undefined;
  const [location, installed] = [asText(record?.location), asText(record?.installed)];
  if (location && (record?.kind === "git" || record?.kind === "tarball"))
    return { kind: record.kind, location, installed };
  throw new Fault(`Nothing records where ${root} was installed from`, { next: FROM });
}

export const withoutCredentials = (text: string) => text.replace(/(https?:\/\/)[^/@\s]+@/g, "$1");

async function run(program: string, args: string[], env: NodeJS.ProcessEnv, cwd?: string): Promise<string> {
  const options = { cwd, env: { ...env, GIT_TERMINAL_PROMPT: "0" }, extendEnv: false, timeout: 15 * 60_000 };
  const { stdout, stderr, failed, code } = await execa(program, args, { ...options, stdin: "ignore", reject: false });
  if (!failed) return stdout.trim();
  const said = withoutCredentials(stderr.trim().split("\n").slice(-8).join("\n"));
  throw new Fault(`\`${program} ${args[0]}\` failed:\n${said || code}`, { next: FROM });
}

/** Whether the origin holds something other than what is installed. It changes nothing. */
export async function hasUpdate(origin: Origin, own: Copy, env: NodeJS.ProcessEnv): Promise<boolean> {
  const { location } = origin;
  if (origin.kind === "tarball") {
    if (!existsSync(location)) throw new Fault(`${location}, which it was installed from, is gone`, { next: FROM });
    return createHash("sha256").update(readFileSync(location)).digest("hex") !== origin.installed;
  }
  if (origin.kind === "git") {
    const [url = "", ref = "HEAD"] = location.replace(/^git\+/, "").split("#");
    return (await run("git", ["ls-remote", "--", url, ref], env)).split(/\s/)[0] !== origin.installed;
  }
  if (location !== own.root) return true;
  const git = (...args: string[]) => run("git", args, env, location);
  const upstream = await git(
    "for-each-ref",
    "--format=%(upstream:remotename) %(upstream:remoteref)",
    await git("rev-parse", "--symbolic-full-name", "HEAD"),
  );
  if (!upstream) throw new Fault(`The clone at ${location} follows no remote branch`, { next: FROM });
  const [latest = ""] = (await git("ls-remote", "--", ...upstream.split(" "))).split(/\s/);
  return !(await git("rev-list", "HEAD")).split("\n").includes(latest);
}

/** The prefix that holds this copy, so that the upgrade replaces it and not one somewhere else. */
function prefixArgs({ root }: Copy): string[] {
  if (basename(dirname(root)) !== "node_modules") return [];
  const above = dirname(dirname(root));
  if (process.platform === "win32") return ["--prefix", above];
  if (basename(above) === "lib") return ["--prefix", dirname(above)];
  throw new Fault(`${root} was not installed by \`npm install --global\``, {
    next: "upgrade it as you installed it, then: multi-clawd update --plugin-only",
  });
}

/** Returns the folder of the new copy. */
export async function upgrade(origin: Origin, own: Copy, env: NodeJS.ProcessEnv): Promise<string> {
  if (origin.kind === "clone" && origin.location === own.root) {
    await run("git", ["pull", "--ff-only"], env, own.root);
    await run("npm", ["run", "build"], env, own.root);
    return own.root;
  }
  const global = ["--global", ...prefixArgs(own)];
  await run("npm", ["install", ...global, "--no-audit", "--no-fund", "--", origin.location], env);
  return join(await run("npm", ["root", ...global], env), "multi-clawd");
}
