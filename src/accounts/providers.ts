import { DECLARED_IDS, NO_ENDPOINT } from "../../schemas/catalog.ts";
import { PLUGIN_ID } from "../../schemas/config/index.ts";
import { Fault } from "../../schemas/fault.ts";
import { dig, entriesOf } from "../../schemas/json.ts";
import type { Edits } from "../config/edit/plan.ts";
import { remove, set } from "../config/edit/steps.ts";
import type { Loaded } from "../config/load.ts";
import { listModelEntries, listSelectors } from "../config/model-refs.ts";

export const ENABLED_PATH = ["plugins", "entries", PLUGIN_ID, "enabled"] as const;

/** The host insists on an address. This one cannot resolve, and no turn is sent to it. */
const DECLARATION = { ...NO_ENDPOINT, models: [] };

const providerPath = (id: string) => ["models", "providers", id];

const isOurs = (provider: unknown) => dig(provider, "baseUrl") === DECLARATION.baseUrl;

export const backendIds = ({ config: { accounts, pool } }: Loaded) =>
  [...accounts, ...(pool ? [pool] : [])].map(({ id }) => id);

/** An account with another provider's id would take over that provider's model refs. */
export function refuseProviderId(loaded: Loaded, id: string): void {
  const { hostConfig } = loaded;
  const provider = dig(hostConfig, ...providerPath(id));
  if (isOurs(provider)) return;
  // The host's own providers need no entry, and show only in what names them.
  const named = [
    ...[...listSelectors(hostConfig).flatMap(({ refs }) => refs), ...listModelEntries(hostConfig)],
    ...entriesOf(dig(hostConfig, "auth", "profiles")).map(([, profile]) => profile),
  ].some((use) => dig(use, "provider") === id);
  if (provider === undefined && (!named || [...DECLARED_IDS, ...backendIds(loaded)].includes(id))) return;
  throw new Fault(`${id} is already a provider in OpenClaw's config`, {
    call: true,
    next: "the same command with another id",
  });
}

/** The host rejects a chain that names an id which neither the manifest nor `models.providers` declares. */
export const declareIds: Edits = (loaded) =>
  backendIds(loaded)
    .filter(() => dig(loaded.hostConfig, ...ENABLED_PATH) === true)
    .filter((id) => !DECLARED_IDS.includes(id) && dig(loaded.hostConfig, ...providerPath(id)) === undefined)
    .map((id) => set(providerPath(id), DECLARATION));

export const undeclareId =
  (id: string): Edits =>
  ({ hostConfig }) =>
    isOurs(dig(hostConfig, ...providerPath(id))) ? remove(providerPath(id)) : [];
