declare module "openclaw/plugin-sdk/secret-ref-runtime" {
  export function resolveSecretRefValues(
    refs: object[],
    options: { config: unknown; env: NodeJS.ProcessEnv },
  ): Promise<Map<string, unknown>>;
}
