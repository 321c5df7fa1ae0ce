declare module "openclaw/plugin-sdk/secret-ref-runtime" {
  export function resolveSecretRefValues(
    refs: object[],
    options: { config: unknown; env: NodeJS.ProcessEnv },
  ): Promise<Map<string, unknown>>;
}

declare module "openclaw/plugin-sdk/provider-auth" {
  type AuthSdk = import("../integrations/direct/host-auth.ts").AuthSdk;
  export const ensureAuthProfileStore: AuthSdk["ensureAuthProfileStore"];
  export const updateAuthProfileStoreWithLock: AuthSdk["updateAuthProfileStoreWithLock"];
  export const resolveAuthProfileOrder: AuthSdk["resolveAuthProfileOrder"];
}

declare module "openclaw/plugin-sdk/gateway-runtime" {
  export const callGatewayFromCli: import("../integrations/direct/gateway.ts").GatewaySdk["callGatewayFromCli"];
}
