// One 0600 file a key, so that no change needs a lock and the loss of the store loses no key.
import { mkdir, readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { Fault, ifMissing } from "../../../schemas/fault.ts";
import { asNumber, asText } from "../../../schemas/json.ts";
import { readJson } from "../../claude/files.ts";
import type { Paths } from "../../config/paths.ts";
import { replaceFile } from "../../files/replace.ts";
import { PROVIDERS, type Provider } from "./providers.ts";

export interface NewKey {
  provider: Provider;
  secret: string;
  accountId?: string;
}

export interface Key extends NewKey {
  name: string;
  enabled: boolean;
  addedAt: number;
}

const folderOf = (paths: Paths) => join(paths.secretsDir, "keys");
const fileOf = (paths: Paths, name: string) => join(folderOf(paths), `${name}.json`);

async function readKey(paths: Paths, name: string): Promise<Key[]> {
  const saved = await readJson(fileOf(paths, name));
  const provider = PROVIDERS.find(({ id }) => id === saved?.provider);
  const secret = asText(saved?.secret);
  if (!saved || !provider || !secret) return [];
  const [accountId, addedAt] = [asText(saved.accountId), asNumber(saved.addedAt) ?? 0];
  return [{ name, provider, secret, accountId, addedAt, enabled: saved.enabled !== false }];
}

export async function readKeys(paths: Paths): Promise<Key[]> {
  const files = await readdir(folderOf(paths)).catch(ifMissing([]));
  const names = files.filter((file) => file.endsWith(".json")).map((file) => basename(file, ".json"));
  names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return (await Promise.all(names.map((name) => readKey(paths, name)))).flat();
}

export async function saveKey(paths: Paths, { name, provider, ...rest }: Key): Promise<void> {
  await mkdir(folderOf(paths), { recursive: true, mode: 0o700 });
  await replaceFile(fileOf(paths, name), `${JSON.stringify({ provider: provider.id, ...rest })}\n`, {
    mode: 0o600,
  });
}

export const removeKey = (paths: Paths, { name }: Key) => rm(fileOf(paths, name));

/** `groq`, then `groq-2`. */
export function freeName(keys: readonly Key[], { id }: Provider): string {
  const taken = new Set(keys.map(({ name }) => name));
  for (let count = 1; ; count += 1) {
    const name = count === 1 ? id : `${id}-${count}`;
    if (!taken.has(name)) return name;
  }
}

export function findKey(keys: readonly Key[], name: string): Key {
  const key = keys.find((each) => each.name === name.toLowerCase());
  if (key) return key;
  throw new Fault(`No key has that name; there are: ${keys.map((each) => each.name).join(", ") || "none yet"}`, {
    call: true,
    next: "multi-clawd keys list",
  });
}
