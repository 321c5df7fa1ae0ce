// For `/compact` and isolated completions the host starts `claude` itself, without our transport.
import type { PrepareContext, Prepared } from "../../schemas/host-backend.ts";
import { parseObject } from "../../schemas/json.ts";
import { ALLOW_ACCOUNT_SWITCH } from "../claude/features.ts";
import { launchEnv } from "../claude/launch.ts";
import { factsOfRateLimit } from "../claude/observe.ts";
import { isOverride } from "../claude/overrides.ts";
import { admitRun, requestFor, runAs } from "./admission.ts";
import { exhaustedMessage } from "./endings.ts";
import { release } from "./live.ts";
import type { Route } from "./routes.ts";
import type { Shared } from "./shared.ts";
import { transcriptOf } from "./thread.ts";

export class DirectLaunches {
  readonly #shared: Shared;
  readonly #route: Route;
  readonly #staged = new Set<{ account: string; flags: ReadonlySet<string> }>();

  constructor(shared: Shared, route: Route) {
    this.#shared = shared;
    this.#route = route;
  }

  /** Chooses the account now, and puts its login in the environment that the host will launch with. */
  async stage(run: PrepareContext): Promise<Prepared> {
    const { plugin, bundled } = this.#shared;
    const request = { ...requestFor(plugin, this.#route, run, run.modelId), mayDegrade: false };
    const choice = await admitRun(plugin, this.#route, run, request);
    if (choice.kind === "exhausted") throw new Error(exhaustedMessage(choice, run.modelId, plugin.now()));

    const prepared = await bundled.prepareExecution(runAs(run, choice.launch));
    const entry = { account: choice.account, flags: await this.#shared.flags() };
    this.#staged.add(entry);
    const overrides = Object.keys(plugin.env).filter((name) => isOverride(name, plugin.env[name]));
    // The host would keep these through `clearEnv`, except when it passes a token.
    const preserved =
      plugin.env.OPENCLAW_LIVE_CLI_BACKEND_PRESERVE_ENV?.match(/\w+/g)?.filter((name) => plugin.env[name]) ?? [];
    return {
      ...prepared,
      env: {
        ...Object.fromEntries(
          preserved.map((name) => [name, overrides.includes(name) ? "" : (plugin.env[name] ?? "")]),
        ),
        ...launchEnv({}, { account: choice.launch.account }),
        ...prepared?.env,
      },
      clearEnv: [...(prepared?.clearEnv ?? []), ...overrides],
      cleanup: async () => {
        this.#staged.delete(entry);
        await prepared?.cleanup?.();
      },
    };
  }

  /** Resumes by path, so that it does not matter which account was staged. Our own turns always have the MCP bridge. */
  resumeArgs(args: readonly string[], cwd: string): readonly string[] {
    const [staged] = this.#staged;
    const place = args.indexOf("--resume") + 1;
    const sessionId = staged && place > 0 && !args.includes("--mcp-config") ? args[place] : undefined;
    const transcript = sessionId && transcriptOf(this.#shared.plugin, sessionId, cwd);
    if (!transcript) return args;
    void release(this.#shared.lives, transcript.sessionId);
    const allow = staged?.flags.has(ALLOW_ACCOUNT_SWITCH) ? [ALLOW_ACCOUNT_SWITCH] : [];
    // Compaction runs no tools, and as root `claude` refuses to start in this mode.
    const narrowed = args.map((arg) => (arg === "bypassPermissions" ? "default" : arg));
    return [...allow, ...narrowed.with(place, transcript.file)];
  }

  /** Records a full window, so that trying again takes the next account. Our own turns keep these records back. */
  observe(line: string): void {
    const [staged, another] = this.#staged;
    if (!staged || another || !line.includes('"type":"rate_limit_event"')) return;
    const { store, now } = this.#shared.plugin;
    store.facts.record(staged.account, factsOfRateLimit(parseObject(line)?.rate_limit_info, now()));
  }
}
