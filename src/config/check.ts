import { dirname, join } from "node:path";
import { Check } from "@sinclair/typebox/value";
import { AccountConfig } from "../../schemas/config/account.ts";
import type { Account, Config, Login } from "../../schemas/config/checked.ts";
import { ConfigBlock } from "../../schemas/config/index.ts";
import { POOL_DEFAULTS } from "../../schemas/config/pool.ts";
import { asText, dig } from "../../schemas/json.ts";
import { expandPath, type Paths } from "./paths.ts";
import { fenceOf, realDir } from "./projects.ts";
import { type Problem, prune } from "./prune.ts";

/** Ids that the host owns. */
export const RESERVED_IDS = ["claude-cli", "anthropic"];

/** Only an id is ever quoted. Anything else in its place could be a secret. */
const isId = (text: unknown): text is string => Check(AccountConfig.properties.id, text);

const pathIn = (paths: Paths, path: string) => expandPath(path, paths.home, dirname(paths.configFile));

/** The login, or what is wrong with it. */
function loginOf({ native, configDir, oauthTokenFile, oauthTokenRef }: AccountConfig, paths: Paths): Login | string {
  if (native && (configDir || oauthTokenFile || oauthTokenRef)) return "is native, so it cannot have another login too";
  if (oauthTokenFile && oauthTokenRef) return "has both oauthTokenFile and oauthTokenRef; keep one";
  if (oauthTokenFile) return { kind: "token-file", file: pathIn(paths, oauthTokenFile) };
  if (oauthTokenRef) return { kind: "token-ref", ref: oauthTokenRef };
  if (configDir) return { kind: "folder" };
  return native ? { kind: "native" } : "has no login; give it native, configDir, oauthTokenFile or oauthTokenRef";
}

/** The account, or what is wrong with it. */
function accountOf(entry: AccountConfig, paths: Paths): Account | string {
  const login = loginOf(entry, paths);
  if (typeof login === "string") return login;
  const { native, configDir, oauthTokenFile: _file, oauthTokenRef: _ref, enabled = true, ...rest } = entry;
  const fallback = native ? join(paths.home, ".claude") : join(paths.stateDir, "accounts", entry.id);
  return { ...rest, login, enabled, folder: configDir ? pathIn(paths, configDir) : fallback };
}

/** Gaps that `prune` left in lists are closed only here, once every problem has its position. */
function closeGaps<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, item) =>
    Array.isArray(item) ? item.filter((entry) => entry !== null) : item,
  );
}

/** Never throws: what is faulty is reported and left out, and everything else runs. */
export function checkConfig(raw: unknown, paths: Paths): { config: Config; problems: Problem[] } {
  const problems: Problem[] = [];
  const invalid = (path: string, message: string) => problems.push({ path, message, kind: "invalid" });
  const block = prune(ConfigBlock, raw ?? {}, "", problems) ?? {};
  const poolId = block.pool?.id ?? POOL_DEFAULTS.id;

  const accounts = new Map<string, Account>();
  for (const [index, entry] of (block.accounts ?? []).entries()) {
    if (!entry) continue;
    const isTaken = accounts.has(entry.id) || [...RESERVED_IDS, poolId].includes(entry.id);
    const account = isTaken ? "has an id that is already taken" : accountOf(entry, paths);
    if (typeof account === "string") invalid(`accounts[${index}]`, account);
    else accounts.set(account.id, account);
  }
  const declared = (block.accounts ?? []).map((_, index) => asText(dig(raw, "accounts", index, "id")));
  for (const problem of problems) {
    const account = declared[Number(/^accounts\[(\d+)\]/.exec(problem.path)?.[1])];
    if (isId(account) && problem.kind === "invalid") problem.account = account;
  }

  const written = new Set(declared);
  const known = (ids: readonly string[], path: string) =>
    [...new Set(ids)].filter((id) => {
      if (isId(id) && !written.has(id)) invalid(path, `names ${id}, which is not in accounts`);
      return accounts.has(id);
    });
  block.projects = [dig(raw, "projects") ?? []]
    .flat()
    .map((entry, index) => block.projects?.[index] ?? fenceOf(entry, index));
  const names = new Set<string>();
  for (const [index, { name }] of block.projects.entries()) {
    if (names.has(name)) invalid(`projects[${index}].name`, "is already taken");
    names.add(name);
  }

  const { pool, projects = [], claudePath, ...rest } = closeGaps(block);
  const config: Config = {
    ...rest,
    accounts: [...accounts.values()],
    projects: projects.map((project, index) => ({
      ...project,
      dirs: project.dirs.map((dir) => realDir(pathIn(paths, dir))),
      accounts: known(project.accounts, `projects[${index}].accounts`),
    })),
  };
  if (claudePath) config.claudePath = /[\\/]/.test(claudePath) ? pathIn(paths, claudePath) : claudePath;
  if (config.monitor?.webhookUrlFile) config.monitor.webhookUrlFile = pathIn(paths, config.monitor.webhookUrlFile);
  if (RESERVED_IDS.includes(poolId)) invalid("pool.id", "is an id that OpenClaw owns");
  else if (pool) config.pool = { ...pool, id: poolId, accounts: known(pool.accounts ?? [], "pool.accounts") };
  return { config, problems };
}
