import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { codeOf, Fault } from "../../../schemas/fault.ts";
import type { KeysImportOutput } from "../../../schemas/output/keys.ts";
import { freeName, type Key, type NewKey, readKeys, saveKey } from "../../integrations/keys/keyring.ts";
import { findProvider, PROVIDERS } from "../../integrations/keys/providers.ts";
import { CLOUDFLARE_ID, objectionTo } from "../../integrations/keys/secret.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { checkAndReport, printKeys } from "../views/keys.ts";

const MAX_INPUT_BYTES = 1024 * 1024;

async function readInput(stream: Readable, source: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Fault(`${source} cannot be read (${codeOf(error)})`, { next: "multi-clawd keys import --help" });
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const problem =
    size > MAX_INPUT_BYTES ? "is over 1 MB" : text.includes("\0") && "is not UTF-8 text; save it as UTF-8";
  if (problem) throw new Fault(`${source} ${problem}`, { next: "multi-clawd keys import --help" });
  return text;
}

async function readSecret(label: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readInput(process.stdin, "Standard input")).trim();
  const { default: inquirer } = await import("inquirer");
  const { secret } = await inquirer.prompt([{ type: "password", name: "secret", message: `${label} key:`, mask: "*" }]);
  return secret.trim();
}

const twinOf = (keys: readonly Key[], { secret, provider }: NewKey) =>
  keys.find((key) => key.secret === secret && key.provider === provider);

export const defineAdd: Define = (command, context) => {
  const wrongCall = (message: string) => new Fault(message, { call: true, next: "multi-clawd keys add --help" });
  command
    .description("store a key, read from a hidden prompt or from standard input")
    .argument("<provider>", PROVIDERS.map(({ id }) => id).join(", "))
    .option("--name <name>", "what to call it (default: the provider's name)")
    .option("--cloudflare-account <id>", "the id of the Cloudflare account that owns the token")
    .option("--no-check", "do not ask the provider yet")
    .option("--dry-run", "change nothing, and send nothing")
    .addHelpText("after", examples("keys add groq", "keys add openrouter --name work < key.txt"))
    .action(async (providerName, { name, cloudflareAccount: accountId, check, dryRun }) => {
      const { paths, now, env } = context;
      const provider = findProvider(providerName);
      if (name !== undefined && !/^[a-z0-9][a-z0-9_-]{0,29}$/.test(name)) {
        throw wrongCall("--name takes up to 30 lower-case letters, digits, - and _");
      }
      if (accountId !== undefined && !(provider.forAccount && CLOUDFLARE_ID.test(accountId))) {
        throw wrongCall("--cloudflare-account goes with a Cloudflare token, and takes 32 hexadecimal digits");
      }
      const secret = await readSecret(provider.label);
      const objection = objectionTo(secret, provider);
      if (objection)
        throw new Fault(`Nothing was stored: ${objection}`, { next: `multi-clawd keys add ${provider.id}` });

      const keys = await readKeys(paths);
      const twin = twinOf(keys, { provider, secret });
      if (twin && (accountId ?? twin.accountId) === twin.accountId) {
        return print(`That key is already stored as ${plain(twin.name)}.`);
      }
      if (!twin && keys.some((key) => key.name === name)) {
        throw new Fault(`Another key is called ${name}`, { next: `multi-clawd keys remove ${name}` });
      }
      const fresh = { name: name ?? freeName(keys, provider), provider, secret, enabled: true };
      const key = { ...(twin ?? fresh), accountId, addedAt: now() };
      if (dryRun) return print(`Would store it as ${plain(key.name)}.`);
      await saveKey(paths, key);
      print(`Stored as ${plain(key.name)}.`);
      if (check) await printKeys(await checkAndReport([key], context), env, now());
    });
};

function describeLine({ line, variable, outcome, name, note }: KeysImportOutput["lines"][number], dryRun?: boolean) {
  const what = { added: `${dryRun ? "would be stored" : "stored"} as ${name}`, known: `already stored as ${name}` };
  return plain(
    `Line ${line}, ${variable}: ${outcome === "skipped" ? outcome : what[outcome]}${note ? `: ${note}` : ""}`,
  );
}

export const defineImport: Define = (command, context) => {
  command
    .description("store the keys in a .env-style file")
    .argument("<file>", "the file, or - for standard input")
    .option("--no-check", "do not ask the providers yet")
    .option("--dry-run", "change nothing, and send nothing")
    .option("--json", "print JSON")
    .addHelpText("after", examples("keys import .env --dry-run", "keys import keys.txt"))
    .action(async (file, { check, dryRun, json }) => {
      const { paths, now, env } = context;
      const source = file === "-" ? "Standard input" : file;
      const { findKeys } = await import("../../integrations/keys/env-file.ts");
      const findings = findKeys(await readInput(file === "-" ? process.stdin : createReadStream(file), source));
      if (findings.length === 0) {
        throw new Fault(`${source} has no line like GROQ_API_KEY=… for any known provider`, {
          next: "multi-clawd keys add --help",
        });
      }

      const stored = await readKeys(paths);
      const before = stored.length;
      const lines = findings.map(({ key, ...finding }): KeysImportOutput["lines"][number] => {
        if (!key) return { ...finding, outcome: "skipped" };
        const twin = twinOf(stored, key);
        if (twin) return { ...finding, outcome: "known", name: twin.name };
        const name = freeName(stored, key.provider);
        stored.push({ ...key, name, enabled: true, addedAt: now() });
        return { ...finding, outcome: "added", name };
      });
      const added = dryRun ? [] : stored.slice(before);
      for (const key of added) await saveKey(paths, key);
      if (!json) print(lines.map((line) => describeLine(line, dryRun)).join("\n"));

      const keys = check ? await checkAndReport(added, context) : [];
      if (json) return printJson({ lines, keys } satisfies KeysImportOutput);
      if (keys.length === 0) return;
      print();
      await printKeys(keys, env, now());
    });
};
