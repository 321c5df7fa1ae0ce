// A change of auth that reaches the gateway while it reloads a plugin leaves it failing every turn until a restart.
import { dig } from "../../../schemas/json.ts";

export const GATEWAY_SDK = "openclaw/plugin-sdk/gateway-runtime";

/** A reload that the host has refused, or is not set to make, never ends. Any other is over by then. */
export const RELOAD_MS = 60_000;

export interface GatewaySdk {
  callGatewayFromCli(method: string, options: { json: true; timeout: string }, params: object): Promise<unknown>;
}

export const callGateway = (sdk: GatewaySdk, method: string, params = {}) =>
  sdk.callGatewayFromCli(method, { json: true, timeout: String(RELOAD_MS) }, params);

/** Whether the gateway runs with the config that is on disk. It rejects when none answers. */
export async function hasReloaded(sdk: GatewaySdk): Promise<boolean> {
  const answer = await callGateway(sdk, "config.get");
  return dig(answer, "configRevisionHash") === dig(answer, "appliedConfigHash");
}
