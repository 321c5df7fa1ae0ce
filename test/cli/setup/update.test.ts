// Installing and upgrading the command with the real npm and git. gateway.test.ts has the plugin's half.
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import about from "../../../package.json" with { type: "json" };
import { UpdateReport } from "../../../schemas/output/update.ts";
import { type Home, ROOT } from "../../support/home.ts";
import { reportOf } from "../../support/report.ts";
import { scratchHome } from "../../support/scratch.ts";
import { withoutOpenClaw } from "./world.ts";

const QUIET = ["--no-audit", "--no-fund"];

async function must(home: Home, program: string, ...args: string[]): Promise<string> {
  const { stdout, failed, message } = await home.run(program, args);
  if (failed) throw new Error(message);
  return String(stdout);
}

const git = (home: Home, folder: string, ...args: string[]) =>
  must(home, "git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);

const check = async (home: Home, command: string) =>
  reportOf(UpdateReport, await home.run(command, ["update", "--check", "--json"])).origin;

/** The built package with no need to build it again, and without the binaries for other platforms. */
function prebuilt(home: Home): string {
  const folder = join(home.dir, "source", "package");
  const filter = (path: string) => !/prebuilds\/./.test(path) || path.endsWith(`-${process.arch}.node`);
  for (const name of about.files) cpSync(join(ROOT, name), join(folder, name), { recursive: true, filter });
  release(home, "1");
  return folder;
}

/** The command's version is built in, so a file tells the releases apart. */
function release(home: Home, name: string): void {
  const scripts = { postinstall: about.scripts.postinstall, build: "echo built > built" };
  home.write("source/package/package.json", { ...about, devDependencies: {}, scripts });
  home.write("source/package/docs/release", name);
}

test("update follows the tarball that it was installed from, into the same prefix", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  home.configure({ accounts: [home.login("a")] });
  prebuilt(home);
  const [tarball, prefix] = [join(home.dir, "my $(files) 100%.tgz"), join(home.dir, "my npm")];
  const pack = () => must(home, "tar", "-C", join(home.dir, "source"), "-I", "gzip -1", "-cf", tarball, "package");
  await pack();
  await must(home, "npm", "install", "--global", "--prefix", prefix, ...QUIET, tarball);
  const command = join(prefix, "bin", "multi-clawd");
  const installed = () => readFileSync(join(prefix, "lib/node_modules/multi-clawd/docs/release"), "utf8");
  expect(await check(home, command)).toEqual({ kind: "tarball", location: tarball, hasUpdate: false });

  release(home, "2");
  await pack();
  expect([(await check(home, command)).hasUpdate, installed()]).toEqual([true, "1"]);
  expect(await must(home, command, "update")).toMatch(/is upgraded.*0 failures/s);
  expect([(await check(home, command)).hasUpdate, installed()]).toEqual([false, "2"]);

  rmSync(tarball);
  expect((await home.run(command, ["update"])).stderr).toMatch(/is gone\nnext: multi-clawd update --from/);
});

test("update pulls and builds a clone, and never installs by name", async () => {
  const home = scratchHome();
  const [source, clone] = [prebuilt(home), join(home.dir, "clone")];
  await git(home, source, "init");
  await git(home, source, "-c", "core.compression=0", "add", ".");
  await git(home, source, "commit", "-m", "First");
  await git(home, home.dir, "clone", source, clone);
  const command = join(clone, about.bin["multi-clawd"]);
  expect(await check(home, command)).toEqual({ kind: "clone", location: clone, hasUpdate: false });

  release(home, "2");
  await git(home, source, "commit", "-am", "Second");
  await must(home, command, "update", "--no-doctor");
  expect(["docs/release", "built"].map((name) => readFileSync(join(clone, name), "utf8"))).toEqual(["2", "built\n"]);
  expect((await home.run(command, ["update", "--from", "multi-clawd"])).exitCode).toBe(2);
});

test("the sources install from a git URL, set up a pool, and see a later commit", async () => {
  const home = scratchHome();
  withoutOpenClaw(home);
  home.login("me", { folder: ".claude" });
  const [repository, prefix] = [join(home.dir, "multi-clawd.git"), join(home.dir, "npm")];
  mkdirSync(repository);
  await git(home, repository, "init", "--bare");
  const inTree = (...args: string[]) => git(home, ROOT, `--git-dir=${repository}`, `--work-tree=${ROOT}`, ...args);
  await inTree("add", "--all");
  await inTree("commit", "-m", "First");
  // npm builds the clone with the tools in the lockfile, so it gets the developer's own registry and cache.
  const url = `git+file://${repository}`;
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|command|lifecycle)|NODE_ENV)/.test(name)),
  );
  await execa("npm", ["install", "--global", "--prefix", prefix, "--prefer-offline", ...QUIET, url], {
    cwd: home.work,
    env,
    extendEnv: false,
  });

  const command = join(prefix, "bin", "multi-clawd");
  await must(home, command, "setup", "--yes", "--found");
  expect(await must(home, command, "list")).toMatch(/me@example.com .*next turn/);
  expect(await check(home, command)).toEqual({ kind: "git", location: url, hasUpdate: false });
  await inTree("commit", "--allow-empty", "-m", "Second");
  expect((await check(home, command)).hasUpdate).toBe(true);
}, 600_000);
