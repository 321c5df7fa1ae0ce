import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { KeysImportOutput, KeysOutput } from "../../schemas/output/keys.ts";
import { ask } from "../../src/integrations/keys/ask.ts";
import { findProvider, PROVIDERS } from "../../src/integrations/keys/providers.ts";
import { Home } from "../support/home.ts";
import { installCommand } from "../support/installed.ts";
import { scratchHome } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { secretOf, startProviders } from "./providers.ts";

const installation = new Home();
let command: string;
beforeAll(async () => {
  command = await installCommand(installation);
});
afterAll(() => installation.remove());

async function world() {
  const providers = await startProviders();
  onTestFinished(() => providers.api.close());
  const home = scratchHome(providers.api);
  const keys = async (args: string, input?: string) => {
    const result = await home.run(command, ["keys", ...args.split(" ")], { input });
    expect(`${result.stdout}${result.stderr}`).not.toContain("madeup");
    return result;
  };
  const rows = async (args: string, input?: string) => {
    const report = JSON.parse(String((await keys(`${args} --json`, input)).stdout));
    expect([...Value.Errors(args.startsWith("import") ? KeysImportOutput : KeysOutput, report)]).toEqual([]);
    return Object.fromEntries(report.keys.map((row: any) => [row.name, row]));
  };
  return { ...providers, home, keys, rows };
}

const envOf = (...ids: string[]) => ids.map((id) => `${id.toUpperCase()}_API_KEY=${secretOf(id)}\n`).join("");

test("each of the twelve keys goes only to its own provider, and is stored 0600 and nowhere else (rule 21)", async () => {
  const { home, rows, keys, seen } = await world();
  const all = envOf(...PROVIDERS.map(({ id }) => id));
  await keys("import - --dry-run", all);
  expect([seen, existsSync(home.paths.secretsDir)]).toEqual([[], false]);

  const free = await rows("import -", all);
  expect(seen.filter(({ call }) => call.includes("completions"))).toEqual([]);
  expect(free.openrouter).toMatchObject({ status: "ok", left: { amount: 74.5, of: 100, unit: "USD" } });
  expect(free.deepseek).toMatchObject({ status: "low", left: { amount: 0.42 } });
  expect(free.nvidia.status).toBe("unknown");
  expect(Object.values(free).filter((row) => row.status === "ok" && !row.left)).toHaveLength(9);

  const spent = await rows("check --spend");
  expect(spent.groq).toMatchObject({ status: "low", refillsAt: expect.closeTo(spent.groq.checkedAt + 7_286_400, -4) });
  expect([spent.mistral.status, spent.mistral.refillsAt, spent.nvidia.status]).toEqual(["exhausted", undefined, "ok"]);
  expect((await rows("check mistral")).mistral.status).toBe("exhausted");

  expect(new Set(seen.map(({ host }) => host)).size).toBe(12);
  for (const { host, secret } of seen) expect(host.replace("googleapis", "gemini")).toContain(secret.split("-")[1]);
  const folder = join(home.paths.secretsDir, "keys");
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).map((file) => statSync(join(folder, file)).mode & 0o777)).toEqual(Array(12).fill(0o600));
  expect(readFileSync(home.paths.storeFile, "latin1")).not.toContain("madeup");
  expect((await keys("import -", all)).stdout).toContain("already stored as nvidia");
  expect((await keys("list")).stdout).toMatch(/openrouter +OpenRouter +ok .* 74\.50 of 100\.00 USD; refills in/);
});

test("a redirect is not followed, and a failed check keeps the last verdict and says so", async () => {
  const { rows, seen, overrides } = await world();
  await rows("import -", envOf("openrouter", "openai"));
  overrides["GET openrouter.ai/api/v1/key"] = [307, {}, { location: "https://api.together.ai/v1/whoami" }];
  overrides["GET api.openai.com/v1/models"] = [401, { error: { message: `Incorrect key: ${secretOf("openai")}` } }];
  expect(await rows("check")).toMatchObject({
    openrouter: { status: "ok", left: { amount: 74.5 }, note: expect.stringContaining("redirect") },
    openai: { status: "invalid" },
  });
  expect(seen.map(({ host }) => host)).not.toContain("api.together.ai");
});

test("keys are added from stdin, disabled, enabled and removed", async () => {
  const { keys, rows, seen } = await world();
  await keys("add groq --no-check", `${secretOf("one")}\r\n`);
  expect((await keys("add groq", secretOf("two"))).stdout).toContain("Stored as groq-2");
  expect((await keys("add groq --name groq", secretOf("three"))).exitCode).toBe(1);
  expect((await keys("add openai", "gsk_madeup000000000000")).stderr).toContain("a key of Groq");
  expect((await keys(`add ${secretOf("misplaced")}`)).exitCode).toBe(2);
  await keys("disable groq-2");
  await keys("remove groq --dry-run");
  await keys("check");
  expect(seen.map(({ secret }) => secret)).toEqual([secretOf("two"), secretOf("one")]);
  await keys("enable groq-2");
  await keys("remove groq");
  await keys("add groq --no-check", secretOf("three"));
  expect(await rows("list")).toMatchObject({ groq: { status: "unknown" }, "groq-2": { enabled: true, status: "ok" } });
});

test("a Cloudflare token that an account owns is checked on that account's path", async () => {
  const { rows, overrides } = await world();
  const id = "0123456789abcdef".repeat(2);
  overrides["GET api.cloudflare.com/client/v4/user/tokens/verify"] = [401];
  overrides[`GET api.cloudflare.com/client/v4/accounts/${id}/tokens/verify`] = [200, { result: { status: "active" } }];
  expect((await rows("import -", `CF_ACCOUNT_ID=${id}\n${envOf("cloudflare")}`)).cloudflare.status).toBe("ok");
});

test("the daemon rechecks enabled keys after 30 minutes, and spends nothing", async () => {
  const { home, keys, rows, seen } = await world();
  await keys("import - --no-check", envOf("groq", "nvidia", "openai", "replicate", "together"));
  await keys("disable together");
  const store = home.store();
  onTestFinished(() => store.database.close());
  for (const [name, minutes] of Object.entries({ groq: 31, openai: 20, replicate: 31 })) {
    const path = join(home.paths.secretsDir, "keys", `${name}.json`);
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), addedAt: 0 }));
    store.keyChecks.set(name, { at: Date.now() - minutes * 60_000, failure: "it answered 503" });
  }
  const daemon = home.run(command, ["daemon"]);
  onTestFinished(async () => void (daemon.kill() && (await daemon)));
  await until(() => store.keyChecks.get("groq")?.last && store.keyChecks.get("replicate")?.last, "the rechecks");
  expect((await rows("list")).groq.status).toBe("ok");
  expect(seen.map(({ call }) => call).sort()).toEqual([
    "GET api.groq.com/openai/v1/models",
    "GET api.replicate.com/v1/account",
  ]);
});

test("a file that cannot be imported is refused with the cause", async () => {
  const { home, keys } = await world();
  writeFileSync(join(home.work, "wide.env"), `\ufeff${envOf("groq")}`, "utf16le");
  expect((await keys("import wide.env")).stderr).toContain("save it as UTF-8");
  expect((await keys("import absent.env")).stderr).toContain("ENOENT");
  expect((await keys("import -", "#".repeat(2 ** 20 + 1))).stderr).toContain("over 1 MB");
});

test("a proxy that never answers ends the check at the time limit", async () => {
  const proxy = createServer((socket) => socket.resume().on("error", () => {}));
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  const provider = findProvider("groq");
  const key = { name: "groq", provider, secret: secretOf("groq"), enabled: true, addedAt: 0 };
  const call = { url: "https://127.0.0.1:9/models" };
  expect(await ask(key, call, { env, now: Date.now, timeoutMs: 200 })).toBe("it did not answer in time");
});
