import { readdirSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { asText, dig } from "../../../schemas/json.ts";
import { agentScopes } from "../model-refs.ts";
import { expandPath, type Paths } from "../paths.ts";
import type { HostReader } from "./reader.ts";

const AGENT_DATABASE = "openclaw-agent.sqlite";

export const stateDatabase = ({ openclawDir }: Paths) => join(openclawDir, "state", "openclaw.sqlite");

export interface AgentStores {
  agent: string;
  /** Its own auth profiles. */
  database: string;
  sessionsDatabase: string;
  /** Where older hosts kept the sessions. */
  sessionsJson: string;
}

/** The host keeps `session.store` as the name of a JSON file, and derives the database's path from it. */
function databaseFor(store: string): string {
  const { dir, name, base, ext } = parse(store);
  if (ext === ".sqlite") return store;
  if (base !== "sessions.json") return join(dir, `${name}.sqlite`);
  const isStandard = basename(dir) === "sessions" && basename(dirname(dirname(dir))) === "agents";
  return join(isStandard ? join(dirname(dir), "agent") : dir, AGENT_DATABASE);
}

/** For each agent that is configured or has a folder. */
export function agentStores(reader: HostReader, hostConfig: unknown, paths: Paths): AgentStores[] {
  const agentsDir = join(paths.openclawDir, "agents");
  const scopes = agentScopes(hostConfig);
  const folders = reader.attempt(agentsDir, () => readdirSync(agentsDir)) ?? [];
  const agents = new Set(["main", ...scopes.flatMap(({ agent }) => agent?.toLowerCase() ?? []), ...folders]);
  const template = asText(dig(hostConfig, "session", "store"));
  return [...agents].map((agent) => {
    const scope = scopes.find((own) => own.agent?.toLowerCase() === agent);
    const agentDir = scope && asText(dig(hostConfig, ...scope.path, "agentDir"));
    const sessionsJson = template
      ? expandPath(template.replaceAll("{agentId}", agent), paths.home)
      : join(agentsDir, agent, "sessions", "sessions.json");
    return {
      agent,
      database: join(agentDir ? expandPath(agentDir, paths.home) : join(agentsDir, agent, "agent"), AGENT_DATABASE),
      sessionsDatabase: databaseFor(sessionsJson),
      sessionsJson,
    };
  });
}
