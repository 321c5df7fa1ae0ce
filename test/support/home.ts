// A scratch home with made-up logins, and the environment, built from nothing, in which the real hosts run there.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { execa, type Options } from "execa";
import { findPaths } from "../../src/config/paths.ts";
import { openStore } from "../../src/pool/store/index.ts";
import { type StandInApi, tokenOf } from "./api/index.ts";

export const ROOT = join(import.meta.dirname, "..", "..");
export const HOST_BIN = join(ROOT, "test", "hosts", "node_modules", ".bin");
export const CLI = join(ROOT, "dist", "multi-clawd.js");

const uuidOf = (text: string) =>
  createHash("md5")
    .update(text)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

export interface LoginOptions {
  /** Who signs in; by default a person named like the account. */
  person?: string;
  organization?: string;
  /** Relative to the home. `.claude` is the native login. */
  folder?: string;
  /** Overrides fields of the stored credential. */
  credential?: object;
}

export class Home {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "mc-")));
  /** A working directory that every login trusts. */
  readonly work = join(this.dir, "work");
  readonly paths = findPaths({ HOME: this.dir });
  readonly env: Record<string, string>;

  /** Without a stand-in API, the proxy is a loopback port where nothing listens. */
  constructor(api?: StandInApi) {
    mkdirSync(this.work);
    mkdirSync(join(this.dir, "tmp"));
    const proxy = api?.url ?? "http://127.0.0.1:9";
    this.env = {
      HOME: this.dir,
      TMPDIR: join(this.dir, "tmp"),
      PATH: [HOST_BIN, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
      LANG: "C.UTF-8",
      TZ: "UTC",
      HTTPS_PROXY: proxy,
      HTTP_PROXY: proxy,
      NO_PROXY: "127.0.0.1,localhost",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      OPENCLAW_DISABLE_BONJOUR: "1",
      OPENCLAW_NO_AUTO_UPDATE: "1",
      npm_config_offline: "true",
      ...(api && { NODE_EXTRA_CA_CERTS: this.write("stand-in.pem", api.certificate) }),
    };
  }

  /** Writes text, or anything else as JSON, and returns the path. */
  write(path: string, content: unknown): string {
    const file = join(this.dir, path);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2), { mode: 0o600 });
    return file;
  }

  /** Signs an account in, and returns its entry for `accounts`. The stand-in knows it by the person's name. */
  login(id: string, { person = id, organization = person, folder = `.claude-${id}`, credential }: LoginOptions = {}) {
    const native = folder === ".claude";
    this.write(join(folder, ".credentials.json"), {
      claudeAiOauth: {
        accessToken: tokenOf(person),
        refreshToken: `refresh-${tokenOf(person)}`,
        expiresAt: Date.now() + 8 * 3_600_000,
        scopes: ["user:inference", "user:profile"],
        subscriptionType: "max",
        rateLimitTier: "default_claude_max_5x",
        ...credential,
      },
    });
    this.write(native ? ".claude.json" : join(folder, ".claude.json"), {
      hasCompletedOnboarding: true,
      projects: { [this.work]: { hasTrustDialogAccepted: true } },
      oauthAccount: {
        accountUuid: uuidOf(person),
        emailAddress: `${person}@example.com`,
        organizationUuid: uuidOf(`org ${organization}`),
        organizationName: organization,
      },
    });
    return native ? { id, native: true } : { id, configDir: join(this.dir, folder) };
  }

  /** A setup-token account's entry for `accounts`. */
  tokenLogin(id: string, content = `${tokenOf(id)}\n`) {
    return { id, oauthTokenFile: this.write(`${id}.token`, content) };
  }

  /** Writes an openclaw.json that holds this config block. */
  configure(block: object, host: object = {}): string {
    return this.write(".openclaw/openclaw.json", {
      ...host,
      plugins: { entries: { "multi-clawd": { enabled: true, config: block } } },
    });
  }

  store() {
    const onFault = (message: string) => {
      throw new Error(message);
    };
    return openStore(this.paths.storeFile, { waitMs: 5000, onFault });
  }

  /** Runs a program in this home. A failure is a result, not an error. */
  run(program: string, args: string[], options: Options = {}) {
    const stdin = options.input === undefined ? "ignore" : "pipe";
    const env = { ...this.env, ...options.env };
    return execa(program, args, { cwd: this.work, reject: false, stdin, ...options, extendEnv: false, env });
  }

  /** Runs the built `multi-clawd` command. */
  cli(args: string[], options?: Options) {
    return this.run(process.execPath, [CLI, ...args], options);
  }

  remove(): void {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
