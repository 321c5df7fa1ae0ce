import about from "../../package.json" with { type: "json" };
import type { Backend } from "../../schemas/host-backend.ts";
import { readFlags } from "../claude/features.ts";
import type { HostBackend } from "../config/host-backend.ts";
import { Chains } from "./chains.ts";
import type { PluginContext } from "./context.ts";
import type { Live } from "./live.ts";
import type { Unfinished } from "./thread.ts";

/** What the backends of one registration have in common. */
export interface Shared {
  plugin: PluginContext;
  /** The host's own Claude backend. */
  bundled: Backend;
  chains: Chains;
  /** Warm handles, by generation. */
  lives: Map<string, Live>;
  /** By the host's session id, until a turn is answered. */
  unfinished: Map<string, Unfinished>;
  /** The flags that `claude` has. */
  flags: () => Promise<ReadonlySet<string>>;
}

/** The host may run a fallback or `/compact` on another registration, and each loads its own copy of this module. */
function processWide(): Pick<Shared, "lives" | "unfinished"> {
  const key = Symbol.for(`multi-clawd ${about.version}`);
  const holder = globalThis as Record<symbol, ReturnType<typeof processWide>>;
  holder[key] ??= { lives: new Map(), unfinished: new Map() };
  return holder[key];
}

export function createShared(plugin: PluginContext, host: HostBackend): Shared {
  let known: ReadonlySet<string> | undefined;
  let asking: Promise<void> | undefined;
  const flags = async () => {
    // Asked once: a change of flags between turns would restart every warm process.
    asking ??= readFlags(
      plugin.run,
      plugin.registered.config.claudePath ?? bundled.config.command,
      plugin.env as Record<string, string>,
    ).then((found) => {
      known = found;
    });
    await asking;
    return known ?? new Set<string>();
  };
  const bundled = host.build({
    ensureDynamicSystemPromptSectionsSupport: async () => void (await flags()),
    supportsDynamicSystemPromptSections: () => known?.has("--exclude-dynamic-system-prompt-sections") ?? false,
  });
  return { plugin, bundled, chains: new Chains(() => plugin.config), ...processWide(), flags };
}
