import type { KeysOutput } from "../../../schemas/output/keys.ts";
import { findKey, readKeys, removeKey, saveKey } from "../../integrations/keys/keyring.ts";
import { keyRow } from "../../integrations/keys/report.ts";
import type { Define } from "../commands.ts";
import { examples, plain, print, printJson } from "../print.ts";
import { checkAndReport, printKeys } from "../views/keys.ts";
import { defineAdd, defineImport } from "./keys-add.ts";

export const define: Define = (command, context, tree) => {
  const { paths, store, now, env } = context;
  command.addHelpText("after", examples("keys add groq", "keys import .env", "keys check --spend", "keys list"));
  defineAdd(command.command("add"), context, tree);
  defineImport(command.command("import"), context, tree);

  command
    .command("list")
    .description("show each key as it was last checked")
    .option("--json", "print JSON")
    .addHelpText("after", examples("keys list --json"))
    .action(async ({ json }) => {
      const keys = (await readKeys(paths)).map((key) => keyRow(store, key, now()));
      if (json) printJson({ keys } satisfies KeysOutput);
      else await printKeys(keys, env, now());
    });

  command
    .command("check")
    .description("ask each key's provider now")
    .argument("[names...]", "the keys to check (default: all that are enabled)")
    .option("--spend", "also make the checks that spend a one-token request: Groq, Mistral and NVIDIA")
    .option("--json", "print JSON")
    .addHelpText("after", examples("keys check", "keys check groq --spend"))
    .action(async (names, { spend, json }) => {
      const all = await readKeys(paths);
      const chosen = names.length > 0 ? names.map((name) => findKey(all, name)) : all.filter(({ enabled }) => enabled);
      const keys = await checkAndReport([...new Set(chosen)], context, spend);
      if (json) printJson({ keys } satisfies KeysOutput);
      else if (keys.length === 0 && all.length > 0) print("Every key is disabled.");
      else await printKeys(keys, env, now());
    });

  const changes = [
    ["remove", "delete a key from this machine"],
    ["enable", "check a key again with the others"],
    ["disable", "keep a key, but leave it out of checks"],
  ] as const;
  for (const [verb, summary] of changes) {
    command
      .command(verb)
      .description(summary)
      .argument("<name>", "the key's name, as `keys list` shows it")
      .option("--dry-run", "change nothing")
      .addHelpText("after", examples(`keys ${verb} groq-2`))
      .action(async (name, { dryRun }) => {
        const key = findKey(await readKeys(paths), name);
        if (dryRun) return print(`Would ${verb} ${plain(key.name)}.`);
        await (verb === "remove" ? removeKey(paths, key) : saveKey(paths, { ...key, enabled: verb === "enable" }));
        print(`${plain(key.name)} is ${verb}d.`);
      });
  }
};
