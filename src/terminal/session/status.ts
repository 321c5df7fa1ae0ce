import { existsSync } from "node:fs";
import type { Account } from "../../../schemas/config/checked.ts";
import { asText, dig, type JsonObject } from "../../../schemas/json.ts";
import { windowsOf } from "../../claude/overview.ts";
import { expandPath } from "../../config/paths.ts";
import { realDir } from "../../config/projects.ts";
import { NO_EVIDENCE, OVERAGE } from "../../pool/evidence.ts";
import { policyOf } from "../../pool/policy.ts";
import type { HookAnswer } from "../ask.ts";
import type { Leg } from "./leg.ts";
import { type AccountView, drawStatusLine, readingsIn } from "./status-line.ts";
import { moveIfAtRest } from "./steer.ts";

/** Answers the status-line calls of one `claude`, and learns the account's usage from them. */
export class StatusFeed {
  readonly #leg: Leg;
  readonly #own: JsonObject | undefined;
  #lastLimits: string | undefined;
  #hasHadLimits = false;
  /** The added directories that settings gave this launch, which stay behind with them. */
  #settingsDirs: string[] | undefined;

  /** `own` is the user's `statusLine` setting. */
  constructor(leg: Leg, own: JsonObject | undefined) {
    this.#leg = leg;
    this.#own = own;
  }

  answer(input: JsonObject): HookAnswer {
    const leg = this.#leg;
    const { picker, world } = leg.session;
    picker.reload();
    // `/cd` takes the session, and with it the choice of accounts, elsewhere. A worktree is re-entered by `claude` itself.
    const dir = asText(dig(input, "worktree", "original_cwd") ?? dig(input, "workspace", "project_dir"));
    if (dir && existsSync(dir)) world.cwd = realDir(dir);
    this.#learn(input);
    this.#noteDirs(dig(input, "workspace", "added_dirs"));
    leg.catchUp();
    const own = asText(this.#own?.command);
    if (!picker.settings.statusLine) return { own };

    const account = this.#view(leg.account);
    const others = picker.members().filter(({ id }) => id !== account.id);
    const plan = account.status.kind === "paid" ? "paid overage" : "subscription";
    const print = drawStatusLine(input, {
      project: picker.project?.name,
      account,
      siblings: others.map((member) => this.#view(member)),
      // Only a subscription's answers carry its limits. A Console key saved by /login gets none.
      billing: leg.hasServed && leg.phase.kind === "quiet" && !this.#hasHadLimits ? "API" : plan,
      notice: leg.wanted ? `moving to ${leg.wanted.id} next` : leg.notice,
      now: world.now(),
      colour: !world.env.NO_COLOR,
    });
    return { own, print };
  }

  #learn(input: JsonObject): void {
    const leg = this.#leg;
    const { world } = leg.session;
    this.#hasHadLimits ||= Boolean(input.rate_limits);
    // A redraw repeats the last figures, which must not pass for a newer reading than another process has.
    const limits = JSON.stringify(input.rate_limits ?? {});
    if (limits === this.#lastLimits) return;
    this.#lastLimits = limits;
    world.store.facts.record(leg.account.id, readingsIn(input, world.now()));
    moveIfAtRest(leg).catch(() => {});
  }

  #noteDirs(reported: unknown): void {
    if (!Array.isArray(reported)) return;
    const { args, conversation, world } = this.#leg.session;
    const dirs = reported.flatMap((dir) => asText(dir) ?? []);
    if (!this.#settingsDirs) {
      const typed = args.flatMap(({ flag, values }) => (flag === "--add-dir" ? values : []));
      const given = (conversation.addedDirs ?? typed).map((dir) => realDir(expandPath(dir, world.paths.home)));
      this.#settingsDirs = dirs.filter((dir) => !given.includes(realDir(dir)));
    }
    conversation.addedDirs = dirs.filter((dir) => !this.#settingsDirs?.includes(dir));
  }

  #view(account: Account): AccountView {
    const { picker, world } = this.#leg.session;
    const evidence = world.store.facts.evidence().get(account.id) ?? NO_EVIDENCE;
    const windows = windowsOf(evidence, policyOf(picker.config.pool), world.now());
    const { status } = picker.standing(account, this.#leg.model);
    return { id: account.id, status, windows: windows.filter(({ window }) => window !== OVERAGE) };
  }
}
