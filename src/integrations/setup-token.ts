import type { Account } from "../../schemas/config/checked.ts";
import { type LaunchOptions, readToken } from "../claude/launch.ts";

/** An account's long-lived token, for another program to hold; or why there is none to give. */
export async function readSetupToken(
  account: Account,
  resolveRef: LaunchOptions["resolveRef"],
): Promise<{ token: string } | { reason: string }> {
  const token = await readToken(account, { resolveRef });
  if (token === undefined) return { reason: "its login rotates, and a copy would sign the original out" };
  if (typeof token === "object") return { reason: token.detail };
  return token.startsWith("sk-ant-oat") ? { token } : { reason: "what it holds is not from `claude setup-token`" };
}
