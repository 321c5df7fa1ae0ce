import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addAccount } from "../../../src/accounts/add.ts";
import { startSignIn } from "../../../src/accounts/sign-in.ts";
import { tokenOf } from "../../support/api/index.ts";
import { HOST_BIN } from "../../support/home.ts";
import { scratchHome, scratchWorld } from "../../support/scratch.ts";
import { Terminal } from "../../support/tmux.ts";
import { until } from "../../support/until.ts";
import { acceptCodes, ok, script } from "./world.ts";

test("login signs the account's own folder in, shows who, and flags a second person (rule 18)", async () => {
  const { api, home } = await scratchWorld();
  acceptCodes(api);
  await ok(home, "add");
  const env = { CLAUDE_CONFIG_DIR: join(home.dir, "inherited") };
  const login = (person: string) => home.cli(["login", "claw1", "--browser", "none"], { input: `${person}#x\n`, env });

  const first = await login("amy");
  expect([first.exitCode, first.stdout]).toEqual([
    0,
    expect.stringMatching(/https:.*claw1 is signed in as amy@example.com/s),
  ]);
  expect(readFileSync(join(home.dir, ".claude-claw1", ".credentials.json"), "utf8")).toContain(tokenOf("amy"));
  expect(existsSync(env.CLAUDE_CONFIG_DIR)).toBe(false);

  const second = await login("bob");
  expect(second.stdout).toContain("login_hint=amy%40example.com");
  expect([second.exitCode, second.stderr]).toEqual([
    1,
    expect.stringMatching(/pinned to amy@example.com.*accept claw1/s),
  ]);
});

test("the sign-in page opens in a private window, and finishes with nothing to paste", async () => {
  const { api, home } = await scratchWorld();
  acceptCodes(api);
  await ok(home, "add");
  script(home, "google-chrome", 'echo "$@" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened"');
  const login = home.cli(["login", "--all"], { env: { DISPLAY: ":stand-in" } });
  onTestFinished(() => void login.kill("SIGINT"));
  await until(() => existsSync(join(home.dir, "opened")), "the browser");
  const [flag, address] = readFileSync(join(home.dir, "opened"), "utf8").trim().split(" ");
  expect(flag).toBe("--incognito");
  const { searchParams } = new URL(address);
  await fetch(`${searchParams.get("redirect_uri")}?code=amy&state=${searchParams.get("state")}`, {
    redirect: "manual",
  });
  expect(await login).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("signed in as amy@example.com") });
  expect(readdirSync(home.env.TMPDIR).filter((name) => name.startsWith("multi-clawd"))).toEqual([]);
});

test("a sign-in with no terminal reports its address and can be cancelled", async () => {
  const { home } = await scratchWorld();
  const context = { paths: home.paths, env: home.env, store: home.store(), now: Date.now };
  onTestFinished(() => context.store.database.close());
  const stop = new AbortController();
  const options = {
    claude: join(HOST_BIN, "claude"),
    browser: "none",
    signal: stop.signal,
    onUrl: () => stop.abort(),
  } as const;
  const { done } = await startSignIn(await addAccount(context), { ...context, ...options });
  await expect(done).rejects.toThrow("claw1 was not signed in: it was cancelled");
});

test("a setup token is typed unseen into a private file, and an API key is refused (rule 21)", async () => {
  const home = scratchHome();
  await ok(home, "add", "--token-file");
  const file = join(home.paths.secretsDir, "claw1.token");
  const refused = await home.cli(["login", "claw1", "--token-stdin"], {
    input: "sk-ant-api03-madeup-000000000000000000000",
  });
  expect([refused.exitCode, refused.stderr, existsSync(file)]).toEqual([
    2,
    expect.stringContaining("an API key"),
    false,
  ]);

  script(home, "claude", 'echo "ran $1"');
  const terminal = await Terminal.cli(home, ["login", "claw1"]);
  onTestFinished(() => terminal.close());
  await terminal.sees(/ran setup-token.*Paste the token/s);
  await terminal.type(tokenOf("amy"));
  await terminal.press("Enter");
  expect(await terminal.exitCode()).toBe(0);
  expect(await terminal.screen({ history: true })).not.toContain("madeup");
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual([`${tokenOf("amy")}\n`, 0o600]);
});

test("a secret ref gets guidance", async () => {
  const home = scratchHome();
  await ok(home, "add", "--token-ref", "env:SECOND");
  expect(await ok(home, "login", "claw1")).toMatch(/environment variable SECOND.*claude setup-token/s);
});
