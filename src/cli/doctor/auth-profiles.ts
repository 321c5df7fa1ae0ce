import type { Result } from "../../../schemas/output/doctor.ts";
import { type AuthProfile, readAuthProfiles } from "../../config/host-stores/auth-profiles.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { NOBODY } from "../../integrations/direct/order.ts";
import { duration, when } from "../../pool/describe.ts";
import { shellWord } from "../chain/advice.ts";
import { counted } from "../views/chain.ts";
import { type Check, ok, warn } from "./check.ts";

function judgeProfile({ id, provider, agent, hasSecret, expiresAt, pause }: AuthProfile, now: number): Result[] {
  const name = agent ? `${id} of agent ${agent}` : id;
  const signIn = `openclaw models auth login --provider ${shellWord(provider)}`;
  if (!hasSecret) return [warn(`${name} holds no credential`, signIn)];
  if (expiresAt && expiresAt <= now) return [warn(`${name} expired ${duration(now - expiresAt)} ago`, signIn)];
  if (!pause || pause.until <= now) return [];
  return [warn(`${name} is set aside (${pause.reason}); back ${when(pause.until, now)}`, "openclaw models status")];
}

/** A fallback to another provider is found to be dead only once the pool runs out, unless someone looks. */
export const authProfilesCheck: Check = {
  id: "auth-profiles",
  title: "OpenClaw's auth profiles",
  run({ hostConfig, paths, now }) {
    const reader = new HostReader();
    const profiles = readAuthProfiles(reader, hostConfig, paths).filter(({ id }) => id !== NOBODY);
    const broken = profiles.flatMap((profile) => judgeProfile(profile, now()));
    const isFine = profiles.length > 0 && broken.length === 0;
    return [
      ...(isFine ? [ok(`${counted(profiles.length, "profile")}, none expired or set aside`)] : broken),
      ...reader.unread.map(({ file, cause }) => warn(`Not checked: ${file}: ${cause}`, "openclaw doctor")),
    ];
  },
};
