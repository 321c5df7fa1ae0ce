// What can make `claude` bill something other than the account's own login.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../../schemas/fault.ts";
import { dig, entriesOf, type JsonObject, parseObject } from "../../schemas/json.ts";
import { readJson } from "./files.ts";

const OVERRIDE =
  /^(ANTHROPIC_(API_KEY|API_TOKEN|AUTH_TOKEN|OAUTH_TOKEN|PROFILE|FEDERATION_RULE_ID|IDENTITY_TOKEN\w*)|CLAUDE_CODE_(OAUTH_(TOKEN\w*|REFRESH_TOKEN|SCOPES)|API_KEY_FILE_DESCRIPTOR|USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+))|CLAUDE_(SECURESTORAGE_)?CONFIG_DIR)$/i;

/** Whether an environment variable would displace a login, or choose another. */
export const isOverride = (name: string, value: unknown) =>
  OVERRIDE.test(name) ||
  (name.toUpperCase() === "ANTHROPIC_CUSTOM_HEADERS" && /^\s*(authorization|x-api-key)\s*:/im.test(String(value)));

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The settings that a launch loads, besides the organisation's managed ones. */
export interface SettingsScope {
  /** Whether the folder's own settings.json is loaded. */
  user: boolean;
  /** The working directory, when its `.claude/` settings are loaded. */
  projectDir?: string;
  /** The value of `--settings`: a path or JSON. */
  flag?: string;
}

async function settingsFiles(folder: string, { user, projectDir }: SettingsScope): Promise<string[]> {
  const managed = MANAGED_DIRS[process.platform] ?? "/etc/claude-code";
  const dropIns = existsSync(managed) ? await readdir(join(managed, "managed-settings.d")).catch(ifMissing([])) : [];
  return [
    join(managed, "managed-settings.json"),
    ...dropIns.filter((name) => name.endsWith(".json")).map((name) => join(managed, "managed-settings.d", name)),
    ...(user ? [join(folder, "settings.json")] : []),
    ...(projectDir ? ["settings.json", "settings.local.json"].map((name) => join(projectDir, ".claude", name)) : []),
  ];
}

function overrideIn(settings: JsonObject | undefined): string | undefined {
  if (settings?.apiKeyHelper) return "apiKeyHelper";
  const isOn = (value: unknown) => !/^(|0|false|null)$/i.test(String(value).trim());
  return entriesOf(dig(settings, "env")).find(([name, value]) => isOn(value) && isOverride(name, value))?.[0];
}

/** Each setting that would displace the login, as `<file> sets <key>`. */
export async function findOverrides(folder: string, scope: SettingsScope): Promise<string[]> {
  const inline = parseObject(scope.flag ?? "");
  const files = [...(await settingsFiles(folder, scope)), ...(scope.flag && !inline ? [scope.flag] : [])];
  const sources = await Promise.all(files.map(async (file) => [file, await readJson(file)] as const));
  return [...sources, ["--settings", inline] as const].flatMap(([source, settings]) => {
    const key = overrideIn(settings);
    return key ? [`${source} sets ${key}`] : [];
  });
}
