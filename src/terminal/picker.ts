import { resolve } from "node:path";
import type { Account, Config } from "../../schemas/config/checked.ts";
import { type TerminalConfig, terminalSettings } from "../../schemas/config/terminal.ts";
import { Fault } from "../../schemas/fault.ts";
import { asText, parseObject } from "../../schemas/json.ts";
import { type Admitted, admit } from "../claude/admit.ts";
import { type Argument, flagValue, hasFlag } from "../claude/arguments.ts";
import { readJson } from "../claude/files.ts";
import type { SettingsScope } from "../claude/overrides.ts";
import { resolveEnvRef } from "../claude/secret-ref.ts";
import type { Paths } from "../config/paths.ts";
import type { Exhausted, Serve } from "../pool/choose.ts";
import { decide, type Turn, takeSeat } from "../pool/decide.ts";
import { describeStanding } from "../pool/describe.ts";
import { membersOf, projectFor } from "../pool/members.ts";
import { isPinned, policyOf } from "../pool/policy.ts";
import type { Standing } from "../pool/standing.ts";
import type { Store } from "../pool/store/index.ts";

/** All that a run takes from the outside. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  paths: Paths;
  now: () => number;
  store: Store;
  load: () => { config: Config };
  /** A real path. It follows a session that changes its directory. */
  cwd: string;
}

/** What the user asked of one run. */
export interface Wishes {
  args: readonly Argument[];
  project?: string;
  overrides: TerminalConfig;
}

/** A conversation that needs an account. */
export interface Need {
  model: string;
  conversation?: string;
  current?: Account;
}

/** What a stored login runs when nothing names a model. */
const USUAL_MODEL = "opus";

/** The pool's choice, as one terminal asks for it. */
export class Picker {
  config: Config;
  readonly #world: Surroundings;
  readonly #wishes: Wishes;

  constructor(world: Surroundings, wishes: Wishes, config: Config) {
    this.#world = world;
    this.#wishes = wishes;
    this.config = config;
  }

  /** Follows edits to the config. While it cannot be read, the last good one stands. */
  reload(): void {
    try {
      this.config = this.#world.load().config;
    } catch {}
  }

  get settings() {
    return terminalSettings(this.config, this.#wishes.overrides);
  }

  get project() {
    const { project: name } = this.#wishes;
    if (name === undefined) return projectFor(this.config, this.#world.cwd);
    // A project that was removed meanwhile must not let its conversation out into the pool.
    return this.config.projects.find((project) => project.name === name) ?? { name, dirs: [], accounts: [] };
  }

  /** Where an automatic choice may go. A conversation that the user put outside the pool stays where it is. */
  members(current?: Account): Account[] {
    const members = membersOf(this.config, this.project);
    return !current || members.some(({ id }) => id === current.id) ? members : [current];
  }

  /** The accounts whose conversations and answers a launch on this one may draw on. */
  siblingsOf(account: Account): Account[] {
    return this.members(account).filter(({ folder }) => folder !== account.folder);
  }

  /** The folders of the accounts that conversations have been on, whose restrictions go with them. */
  pastOf(conversations: readonly string[]): string[] {
    const seats = conversations.length > 0 ? this.#world.store.seats.accountsOf(conversations) : [];
    return this.config.accounts.flatMap(({ id, folder }) =>
      seats.some(({ account }) => account === id) ? folder : [],
    );
  }

  /** The settings that a launch loads. */
  get scope(): SettingsScope {
    const { args } = this.#wishes;
    const sources = hasFlag(args, "--restricted") ? "" : (flagValue(args, "--setting-sources") ?? "user,project");
    const flag = flagValue(args, "--settings");
    return {
      user: sources.includes("user"),
      projectDir: /project|local/.test(sources) ? this.#world.cwd : undefined,
      flag: flag && (parseObject(flag) ? flag : resolve(flag)),
    };
  }

  /** The model that a new launch is likely to run, until it says. */
  async likelyModel(): Promise<string> {
    const named = flagValue(this.#wishes.args, "--model") ?? asText(this.#world.env.ANTHROPIC_MODEL);
    if (named) return named;
    const home = this.members().slice(0, 1);
    const files = [".claude/settings.local.json", ".claude/settings.json"].map((file) =>
      resolve(this.#world.cwd, file),
    );
    for (const file of [...files, ...home.map(({ folder }) => resolve(folder, "settings.json"))]) {
      const model = asText((await readJson(file).catch(() => undefined))?.model);
      if (model) return model;
    }
    return USUAL_MODEL;
  }

  standing(account: Account, model: string): Standing {
    const member = this.config.accounts.find(({ id }) => id === account.id) ?? account;
    return this.#decide(member, { model, origin: "terminal" }).standings[0] as Standing;
  }

  /** Notes where a conversation is, so that every choice knows, and records the move if it was elsewhere. */
  sit(conversation: string, account: Account, model: string, choice?: Serve): void {
    const turn: Turn = { model, conversation, origin: "terminal", named: true };
    const seat = choice ?? this.#decide(account, turn);
    if (seat.kind === "serve") takeSeat(this.#world.store, turn, { ...seat, model }, this.#world.now());
  }

  async best({ model, conversation, current }: Need): Promise<Admitted | Exhausted> {
    const status = current && this.standing(current, model).status;
    const isCapped = current && status?.kind === "limited" && status.by.scope;
    for (const fallback of isCapped ? (this.settings.modelFallback ?? []) : []) {
      const choice = await this.#admit([current as Account], { model: fallback });
      if (choice.kind === "serve" && choice.basis === "plan") return choice;
    }
    const mayDegrade = !isPinned(this.config.pool, { workspaceDir: this.#world.cwd });
    return this.#admit(this.members(current), { model, conversation, mayDegrade });
  }

  /** The best member but one, for a switch that names none. */
  other({ model, current }: Need): Promise<Admitted | Exhausted> {
    const others = this.members().filter(({ id }) => id !== current?.id);
    return this.#admit(others, { model });
  }

  async named(account: Account, { model, current }: Need): Promise<Admitted> {
    const choice = await this.#admit([account], { model, named: true });
    const standings = [...choice.standings, ...(current ? [this.standing(current, model)] : [])];
    if (choice.kind === "serve") return { ...choice, standings };
    const why = describeStanding(standings[0] as Standing, this.#world.now());
    throw new Fault(`${account.id} ${why}`, { next: `multi-clawd status ${account.id}` });
  }

  #decide(account: Account, turn: Turn) {
    return decide(this.#world.store, [account], policyOf(this.config.pool), turn, this.#world.now());
  }

  #admit(members: readonly Account[], turn: Omit<Turn, "origin">) {
    const { store, now, env } = this.#world;
    return admit({
      store,
      now,
      members,
      policy: policyOf(this.config.pool),
      turn: { ...turn, origin: "terminal" },
      settings: this.scope,
      resolveRef: resolveEnvRef(env),
    });
  }
}
