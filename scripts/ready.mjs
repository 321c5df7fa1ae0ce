// Runs a command after installing what it needs: a Node that OpenClaw accepts, this package's tools and, with
// --hosts or --oldest, the real hosts. Plain JavaScript with no dependencies, because it runs before all of those.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const shell = process.platform === "win32";
const args = process.argv.slice(2);
const flags = args.splice(
  0,
  args.findIndex((arg) => !arg.startsWith("--")),
);

// npm exports its own options to scripts, and `--global` or `--dry-run` must not reach the installs below.
const ownOptions = /^npm_config_(global|location|prefix|local_prefix|omit|dry_run|json)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ownOptions.test(name)));

function install(command, commandArgs, cwd) {
  const { status, error } = spawnSync(command, commandArgs, { cwd, env, shell, stdio: ["ignore", 2, 2] });
  if (error?.code === "ENOENT" && command === "micromamba") {
    console.error(`Node ${process.versions.node} is too old for OpenClaw. Install Node 24 (24.16 or later) and retry.`);
  }
  if (status !== 0) process.exit(status ?? 1);
}

function nodeFolder() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if ((major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26) return dirname(process.execPath);
  const prefix = join(root, ".tools", "node");
  const folder = shell ? prefix : join(prefix, "bin");
  if (!existsSync(join(folder, shell ? "node.exe" : "node"))) {
    console.error("Fetching Node 24 from conda-forge…");
    const channel = ["--override-channels", "-c", "conda-forge"];
    install("micromamba", ["create", "-y", "-q", "-p", prefix, ...channel, "nodejs>=24.16,<25"], root);
  }
  return folder;
}

function installPackages(folder, ...options) {
  const cwd = join(root, folder);
  const stamp = join(cwd, "node_modules", ".installed");
  const wanted = createHash("sha256")
    .update(readFileSync(join(cwd, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  // A plain `npm install` reaches this script through `prepare`, with the packages already in place.
  if (folder !== "." || !["ci", "install"].includes(env.npm_command) || !existsSync(join(cwd, "node_modules/tsup"))) {
    console.error(`Installing packages in ${folder}…`);
    install("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", ...options], cwd);
  }
  writeFileSync(stamp, wanted);
}

// To build a git URL, npm runs `npm install` in a temporary clone. Under --global that inner run is global too, and
// puts a link to the clone where the package is about to be unpacked. The clone is then deleted, and the package with it.
function unlinkTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global_prefix: prefix } = process.env;
  if (!isFromGit || !prefix) return;
  const target = join(prefix, shell ? "" : "lib", "node_modules", "multi-clawd");
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink() || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

unlinkTemporaryClone();
const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
env[path] = [nodeFolder(), join(root, "node_modules", ".bin"), env[path]].join(delimiter);
installPackages(".", "--ignore-scripts");
if (flags.includes("--hosts")) installPackages("test/hosts", "--ignore-scripts=false");
if (flags.includes("--oldest")) installPackages("test/hosts/oldest", "--ignore-scripts=false");

// Ctrl-C reaches the command directly; this process waits for it to clean up.
process.on("SIGINT", () => {});
process.exit(spawnSync(args[0], args.slice(1), { cwd: root, env, shell, stdio: "inherit" }).status ?? 1);
