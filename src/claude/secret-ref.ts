import type { SecretRef } from "../../schemas/config/account.ts";

/** Outside the gateway, OpenClaw's secret providers are out of reach except for the environment. */
export const resolveEnvRef = (env: NodeJS.ProcessEnv) => async (ref: SecretRef) => {
  const value = ref.source === "env" ? env[ref.id] : undefined;
  if (value) return value;
  throw Object.assign(new Error("unresolved"), { code: "only the gateway can resolve it" });
};
