import { PROVIDERS, type Provider } from "./providers.ts";

export const CLOUDFLARE_ID = /^[0-9a-f]{32}$/;
const ID =
  /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(org[-_]|proj_|key_|user[-_]|gen-lang-client-|projects\/).*|\d+)$/i;
const PLACEHOLDER = /your[-_]|[-_]here$|change[-_]?me|placeholder|x{8}|\.{3}|^\$/i;
/** Services that are not in the table, but whose keys are often kept under OpenAI's name. */
const FOREIGN = /^(sk-ant-|xai-|pplx-|csk-|fw_|gh[pousr]_|github_pat_)/;
/** Azure's and DeepSeek's keys, which have no prefix of their own, are kept there too. */
const NOT_OPENAIS = /^(sk-)?[0-9a-f]{32}$/;

export const AN_ID = "it is an id, not a secret key";

export const issuerOf = (secret: string) => PROVIDERS.find(({ prefix }) => prefix?.test(secret));

/** Why a value must not be stored as this provider's key, if there is a reason. It never quotes the value. */
export function objectionTo(secret: string, provider: Provider): string | undefined {
  if (secret === "") return "it is empty";
  if (ID.test(secret) || (provider.id === "cloudflare" && CLOUDFLARE_ID.test(secret))) return AN_ID;
  if (PLACEHOLDER.test(secret)) return "it is a placeholder or a reference, not a key";
  if (!/^[\w.~+/=-]*$/.test(secret)) return "it has spaces or signs that no key has";
  if (secret.length < 16 || secret.length > 1024) return "it is too short or too long to be a key";
  const issuer = issuerOf(secret);
  if (issuer && issuer !== provider) return `it is a key of ${issuer.label}`;
  const isGoogles = secret.startsWith("AIza") && provider.id !== "gemini";
  const isMisfiled = provider.id === "openai" && NOT_OPENAIS.test(secret);
  return FOREIGN.test(secret) || isGoogles || isMisfiled ? `it is not a key of ${provider.label}` : undefined;
}
