import { asNumber, asText, dig, entriesOf, parseObject } from "../../../schemas/json.ts";
import type { Paths } from "../paths.ts";
import { agentStores, stateDatabase } from "./places.ts";
import type { HostReader } from "./reader.ts";

/** One of the host's stored credentials, without the secret. */
export interface AuthProfile {
  id: string;
  provider: string;
  /** Absent for one that all agents share. */
  agent?: string;
  hasSecret: boolean;
  /** When it stops working, unless it can renew itself. */
  expiresAt?: number;
  /** The host has set it aside after failures. */
  pause?: { until: number; reason: string };
}

const SECRETS = ["key", "keyRef", "token", "tokenRef", "access", "refresh", "oauthRef"];

const SHARED = "SELECT state_key, value_json FROM config_machine_state WHERE state_key LIKE 'authProfiles.st%'";
const OWN = `SELECT 'authProfiles.store', store_json FROM auth_profile_store
  UNION ALL SELECT 'authProfiles.state', state_json FROM auth_profile_state`;

function pauseOf(usage: unknown): AuthProfile["pause"] {
  const [kind, until] = ["disabled", "cooldown"]
    .map((name) => [name, asNumber(dig(usage, `${name}Until`)) ?? 0] as const)
    .reduce((a, b) => (b[1] > a[1] ? b : a));
  return until > 0 ? { until, reason: asText(dig(usage, `${kind}Reason`)) ?? kind } : undefined;
}

export function readAuthProfiles(reader: HostReader, hostConfig: unknown, paths: Paths): AuthProfile[] {
  const read = (file: string, query: string, agent?: string) => {
    const rows = new Map(reader.rows<[string, string]>(file, query));
    // The parser's own message would quote the text, which holds secrets.
    const [store, state] = ["store", "state"].map((key) => parseObject(rows.get(`authProfiles.${key}`) ?? "{}"));
    if (!store || !state) reader.unread.push({ file, cause: "its auth profiles are not JSON" });
    return { agent, store, state };
  };
  const sources = [
    read(stateDatabase(paths), SHARED),
    ...agentStores(reader, hostConfig, paths).map(({ database, agent }) => read(database, OWN, agent)),
  ];
  return sources.flatMap(({ agent, store }) =>
    entriesOf(dig(store, "profiles")).map(([id, profile]): AuthProfile => {
      // An agent keeps its own record of a shared profile's failures.
      const pauses = sources
        .filter((source) => agent === undefined || source.agent === agent)
        .flatMap(({ state }) => pauseOf(dig(state, "usageStats", id)) ?? []);
      const renews = dig(profile, "type") === "oauth" && (dig(profile, "refresh") || dig(profile, "oauthRef"));
      return {
        id,
        agent,
        provider: asText(dig(profile, "provider")) ?? id.replace(/:.*/, ""),
        hasSecret: SECRETS.some((key) => dig(profile, key)),
        expiresAt: renews ? undefined : asNumber(dig(profile, "expires")),
        pause: pauses.sort((a, b) => b.until - a.until)[0],
      };
    }),
  );
}
