import { asText, dig, entriesOf } from "../../../schemas/json.ts";
import type { Paths } from "../paths.ts";
import { type AgentStores, agentStores } from "./places.ts";
import type { HostReader } from "./reader.ts";

/** A model that a session keeps to. Its `model` and `modelProvider` only record the last run, and are no pin. */
export interface SessionPin {
  key: string;
  agent: string;
  ref: string;
  /** Left by a fallback, and cleared by the host once the first choice works again. */
  isAutomatic: boolean;
}

const FIELDS = ["providerOverride", "modelOverride", "modelOverrideSource"];

// An entry can hold hundreds of kilobytes, so SQLite picks the fields out. The empty column marks one that is not JSON.
const QUERY = `SELECT session_key,
  CASE WHEN json_valid(entry_json) THEN json_extract(entry_json, ${FIELDS.map((field) => `'$.${field}'`)}) END
  FROM session_nodes`;

function pinsIn(reader: HostReader, { agent, sessionsDatabase: file, sessionsJson }: AgentStores): SessionPin[] {
  const older = entriesOf(sessionsJson === file ? undefined : reader.json(sessionsJson));
  const sessions = new Map(older.map(([key, entry]) => [key, FIELDS.map((field) => dig(entry, field))]));
  const rows = reader.rows<[string, string | null]>(file, QUERY) ?? [];
  for (const [key, fields] of rows) sessions.set(key, JSON.parse(fields ?? "[]"));
  const broken = rows.filter(([, fields]) => fields === null).length;
  if (broken > 0) reader.unread.push({ file, cause: `${broken} of its sessions are not JSON` });

  return [...sessions].flatMap(([key, [provider, model, source]]) => {
    if (!asText(model)) return [];
    const ref = asText(provider) && !`${model}`.startsWith(`${provider}/`) ? `${provider}/${model}` : `${model}`;
    return [{ key, agent: /^agent:([^:]+):/.exec(key)?.[1] ?? agent, ref, isAutomatic: source === "auto" }];
  });
}

export function readSessionPins(reader: HostReader, hostConfig: unknown, paths: Paths): SessionPin[] {
  const stores = Map.groupBy(agentStores(reader, hostConfig, paths), ({ sessionsDatabase }) => sessionsDatabase);
  return [...stores.values()].flatMap(([first]) => (first ? pinsIn(reader, first) : []));
}
