import type { DirectStep } from "../../../schemas/output/direct.ts";
import type { Result } from "../../../schemas/output/doctor.ts";
import { readAuthProfiles } from "../../config/host-stores/auth-profiles.ts";
import { HostReader } from "../../config/host-stores/reader.ts";
import { agentAuths, claudeCliPayer, sideBilling } from "../../integrations/direct/claude-cli.ts";
import { openHost } from "../../integrations/direct/host.ts";
import { type AuthSdk, type AuthStore, PROVIDER, readAuth } from "../../integrations/direct/host-auth.ts";
import { directMembers, isOurs, NOBODY, orderIn, rankAccounts, setOrder } from "../../integrations/direct/order.ts";
import { isChange, planProfiles } from "../../integrations/direct/profiles.ts";
import { shellWord } from "../chain/advice.ts";
import { type Check, info, ok, type Scene, warn } from "./check.ts";

const SYNC = "multi-clawd direct sync";

const judgeStep = ({ account, profile }: DirectStep) =>
  warn(
    account ? `OpenClaw lacks ${account}'s current token` : `${profile} holds the token of an account that has left`,
    SYNC,
  );

function judgeOrder(sdk: AuthSdk, auth: AuthStore, scene: Scene): Result {
  const held = `The order is ${orderIn(auth).join(", ") || "empty"}`;
  const isBehind = setOrder(sdk, structuredClone(auth), rankAccounts(scene.store, scene, scene.now()), scene);
  return isBehind ? warn(`${held}, which is out of date; a running gateway keeps it current`, SYNC) : ok(held);
}

/** The host adds no new profile to an order that is set. */
const judgeLeftOut = (auth: AuthStore) =>
  Object.entries(auth.profiles)
    .filter(([id, { provider }]) => provider === PROVIDER && ![NOBODY, ...orderIn(auth)].includes(id) && !isOurs(id))
    .map(([id]) => info(`${id} is not in the order, so it is not used`, "openclaw models auth order set --help"));

const judgeAgents = (sdk: AuthSdk, shared: AuthStore, scene: Scene) =>
  agentAuths(sdk, scene.hostConfig, scene.paths)
    .filter(({ auth }) => String(orderIn(auth)) !== String(orderIn(shared)))
    .map(({ agent }) =>
      warn(
        `The agent ${agent} has an order of its own, which hides the pool's`,
        `openclaw models auth order clear --provider anthropic --agent ${shellWord(agent)}`,
      ),
    );

function judgeSideBilling(auth: AuthStore, { config, hostConfig, paths }: Scene): Result[] {
  const side = Object.keys(auth.profiles).some(isOurs) && sideBilling(hostConfig, paths);
  if (!side) return [];
  return [config.claudeCliFollowsDirect ? info(side) : warn(side, `${SYNC} --claude-cli follow`)];
}

/** Loading the host's SDK takes seconds, so only those who use the route wait for it. */
export const directCheck: Check = {
  id: "direct",
  title: "Direct API route",
  async run(scene) {
    const { config, hostConfig, paths, env } = scene;
    const hasTokens = () => readAuthProfiles(new HostReader(), hostConfig, paths).some(({ id }) => isOurs(id));
    if (directMembers(config).length === 0 && !hasTokens()) return [];
    const { sdk } = await openHost(env);
    const auth = readAuth(sdk);
    return [
      ...(await planProfiles(config, auth)).filter(isChange).map(judgeStep),
      judgeOrder(sdk, auth, scene),
      ...judgeLeftOut(auth),
      ...judgeAgents(sdk, auth, scene),
      info(`New claude-cli sessions bill ${claudeCliPayer(sdk, hostConfig, auth)}`),
      ...judgeSideBilling(auth, scene),
      info("OpenClaw calls the API itself on this route, which may draw on paid usage"),
    ];
  },
};
