import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { SecretRef } from "../../schemas/config/account.ts";
import { Fault } from "../../schemas/fault.ts";
import { replaceFileSync } from "../files/replace.ts";

const SOURCES = ["env", "file", "exec", "store"];

/** `source:provider:id`, or `env:NAME` for the default provider. The message never quotes what could be the token. */
export function parseTokenRef(text: string): SecretRef {
  const [source = "", ...rest] = text.split(":");
  const [provider, ...id] = source === "env" && rest.length === 1 ? ["default", ...rest] : rest;
  if (SOURCES.includes(source) && provider && id.join("") && !text.includes("sk-ant-"))
    return { source, provider, id: id.join(":") };
  throw new Fault(`A token ref is env:NAME or source:provider:id, where source is one of ${SOURCES.join(", ")}`, {
    call: true,
    next: "multi-clawd add --token-ref env:CLAUDE_TOKEN_2",
  });
}

/** A terminal folds a long token, so white space in a pasted one is dropped. */
const joined = (pasted: string) => pasted.replace(/\s/g, "");

export function objectionToToken(pasted: string): string | undefined {
  const token = joined(pasted);
  if (token.startsWith("sk-ant-api")) return "That is an API key, which is billed by use, and not a setup token";
  return /^sk-ant-oat\d+-(?!.*sk-ant-)[\w-]{20,500}$/.test(token)
    ? undefined
    : "That is not one setup token; it starts with sk-ant-oat";
}

/** `login` replaces an account's token file, so one that holds anything else must never become it. */
export function objectionToTokenFile(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > 4096) return "That is not a file with one setup token";
  const text = readFileSync(file, "utf8");
  return joined(text) ? objectionToToken(text) : undefined;
}

export function saveToken(file: string, pasted: string): void {
  const objection = objectionToToken(pasted);
  if (objection) throw new Fault(objection, { call: true, next: "claude setup-token" });
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFileSync(file, `${joined(pasted)}\n`, { mode: 0o600 });
}
