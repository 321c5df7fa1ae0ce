// Marked secrets and hostile text go in at every door. Then every command runs, and all that came out is searched.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { secretOf, startProviders } from "./integrations/providers.ts";
import { FAULTS, type StandInApi, tokenOf } from "./support/api/index.ts";
import { Home } from "./support/home.ts";
import { descendantsOf } from "./support/processes.ts";

const MARK = /madeup-[\w-]+-0{12}/;
const LABEL = "<b>'\"$(touch pwned)\u001b]0;title\u0007\u001b[2J\u009b2J";

const REPORTS = [
  ...["list", "status 1", "status 3", "explain", "history", "chain", "doctor", "usage", "sessions", "stats"],
  ...["config show", "project list", "sync --dry-run", "keys list", "hook status", "daemon status"],
  ...["hermes sync --dry-run", "direct sync file --dry-run"],
];
const OTHERS = [
  ...["run -p hello", "doctor --probe", "usage --refresh --probe", "keys check --spend", "run --dry-run"],
  ...["setup --yes --no-openclaw --dry-run", "chain --fix", "rename folder other", "uninstall --dry-run"],
  ...["shell-init bash", "shell-env bash file", "daemon install --dry-run", "completion bash"],
];

let api: StandInApi;
let home: Home;
const planted: string[] = [];
const outputs = new Map<string, string>();
const commandLines = new Set<string>();

beforeAll(async () => {
  ({ api } = await startProviders());
  home = new Home(api);
  Object.assign(home.env, { REF_TOKEN: tokenOf("ref"), ANTHROPIC_API_KEY: tokenOf("stranger") });
  const accounts = [
    { ...home.login("folder"), label: LABEL },
    home.login("dead", { organization: LABEL, folder: ".claude" }),
    home.tokenLogin("file"),
    home.tokenLogin("messy", `export CLAUDE_CODE_OAUTH_TOKEN="${tokenOf("messy")}"`),
    { id: "ref", oauthTokenRef: { source: "env", provider: "default", id: "REF_TOKEN" } },
  ];
  const pool = { accounts: accounts.map(({ id }) => id), label: LABEL };
  const monitor = { webhookUrlFile: home.write("hook.url", `http://127.0.0.1:9/${secretOf("webhook")}`) };
  const host = { gateway: { auth: { token: "${REF_TOKEN}" } }, agents: { defaults: { model: "claude-cli/opus" } } };
  home.configure({ accounts, pool, monitor, [LABEL]: 1 }, host);
  const keys = home.write("keys.env", `GROQ_API_KEY=${secretOf("groq")}\nMYSTERY=${secretOf("mystery")}\n`);
  planted.push(...filesWith(MARK));

  api.account("folder").exhaust();
  api.account("dead").fault = { ...FAULTS.deadLogin, error: { type: "authentication_error", message: LABEL } };
  api.onRequest = () => {
    for (const { command } of descendantsOf(process.pid)) commandLines.add(command);
  };
  for (const line of [`keys import ${keys}`, ...OTHERS, ...REPORTS, ...REPORTS.map((report) => `${report} --json`)]) {
    const { stdout, stderr } = await home.cli(line.split(" "));
    outputs.set(line, `${stdout}\n${stderr}`);
  }
});

afterAll(async () => {
  await api.close();
  home.remove();
});

const filesWith = (pattern: RegExp) =>
  readdirSync(home.dir, { recursive: true, encoding: "utf8" }).filter((name) => {
    const file = join(home.dir, name);
    return statSync(file, { throwIfNoEntry: false })?.isFile() && pattern.test(readFileSync(file, "latin1"));
  });
const commandsWith = (pattern: RegExp) =>
  [...outputs].flatMap(([command, text]) =>
    text.split("\n").flatMap((line) => (pattern.test(line) ? `${command}: ${line}` : [])),
  );

test("the commands really ran, on every kind of login", () => {
  expect(commandsWith(/unknown (command|option)|missing required|too many arguments/)).toEqual([]);
  expect(new Set(api.requests.map(({ account }) => account))).toEqual(new Set(["folder", "dead", "file", "ref"]));
  expect(outputs.get("status 1")).toContain("$(touch pwned)");
});

test("no output holds a secret (rule 21)", () => {
  expect(commandsWith(MARK)).toEqual([]);
});

test("no process argument holds a secret (rule 21)", () => {
  expect([...commandLines].some((line) => line.includes("claude"))).toBe(true);
  expect([...commandLines].filter((line) => MARK.test(line))).toEqual([]);
});

test("no store, log, backup or transcript holds a secret, other than the private file of a key (rule 21)", () => {
  const found = filesWith(MARK).filter((name) => !planted.includes(name));
  expect(found).toEqual([expect.stringMatching(/^\.openclaw\/state\/multi-clawd\/secrets\//)]);
  expect(statSync(join(home.dir, found[0])).mode & 0o777).toBe(0o600);
});

test("labels, keys and the provider's messages reach a terminal as text", () => {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not get through
  expect(commandsWith(/[\u001b\u0007\u009b]/)).toEqual([]);
  expect(readdirSync(home.work)).not.toContain("pwned");
});
