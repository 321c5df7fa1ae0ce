import { Fault } from "../../../schemas/fault.ts";
import { dig } from "../../../schemas/json.ts";
import type { ConfigKeys, ConfigShown, ConfigValue } from "../../../schemas/output/config.ts";
import { declareIds } from "../../accounts/providers.ts";
import { inBlock, set } from "../../config/edit/steps.ts";
import { findKey, listKeys, parseValue } from "../../config/keys.ts";
import { describeProblem } from "../../config/prune.ts";
import { blockOf } from "../../config/read.ts";
import { redact } from "../../config/redact.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { examples, paint, plain, print, printJson } from "../print.ts";
import { screenWidth, wrap } from "../table.ts";

const JSON_OPTION = ["--json", "print the report as JSON"] as const;
const KEY = ["<key>", "such as pool.strategy, or accounts.claw2.label"] as const;

const printValue = (value: unknown) => (typeof value === "string" ? print(plain(value)) : printJson(value));

function write(context: Context, key: string, text: string | undefined, dryRun: boolean | undefined): void {
  const edits = ({ hostConfig }: { hostConfig: unknown }) => {
    const { path, schema } = findKey(key, blockOf(hostConfig));
    if (path.at(-1) === "id" && path.at(-2) !== "oauthTokenRef") {
      throw new Fault("Model refs and stored readings follow an id, so it has its own command", {
        call: true,
        next: "multi-clawd rename --help",
      });
    }
    return set(inBlock(...path), text === undefined ? undefined : parseValue(schema, text));
  };
  changeConfig(context, [edits, declareIds], { dryRun });
}

export const define: Define = (command, context) => {
  command.addHelpText("after", examples("config show", "config set pool.strategy reset-aware", "config edit"));
  const sub = (name: string, summary: string, ...lines: string[]) =>
    command
      .command(name)
      .description(summary)
      .addHelpText("after", examples(...lines.map((line) => `config ${name} ${line}`.trim())));

  sub("show", "print the settings, with variables resolved", "", "--json")
    .option(...JSON_OPTION)
    .action(({ json }) => {
      const { hostConfig, problems } = json ? context.load() : loadAndWarn(context);
      const report: ConfigShown = {
        file: context.paths.configFile,
        config: redact(blockOf(hostConfig) ?? {}),
        problems: problems.map(describeProblem),
      };
      if (json) return printJson(report);
      print(paint("dim", plain(`// ${report.file}`)));
      printValue(report.config);
    });

  sub("keys", "list every setting, with its type and default", "", "--json")
    .option(...JSON_OPTION)
    .action(async ({ json }) => {
      const report: ConfigKeys = { keys: listKeys() };
      if (json) return printJson(report);
      for (const { key, type, description, default: preset } of report.keys) {
        const note = preset === undefined ? type : `${type}; default ${JSON.stringify(preset)}`;
        print(await wrap(`${paint("bold", key)} ${paint("dim", `(${note})`)}`, screenWidth(context.env), "    "));
        print(
          `    ${await wrap(description, screenWidth(context.env) - 4).then((text) => text.replaceAll("\n", "\n    "))}`,
        );
      }
    });

  sub("get", "print one setting, or its default", "pool.strategy", "accounts.claw2 --json")
    .argument(...KEY)
    .option(...JSON_OPTION)
    .action((key, { json }) => {
      const block = blockOf(loadAndWarn(context).hostConfig);
      const { path, schema } = findKey(key, block);
      const own = redact(dig(block, ...path), path.at(-1));
      const report: ConfigValue = { key, value: own ?? schema.default ?? null, isSet: own !== undefined };
      if (json) printJson(report);
      else if (report.value !== null) printValue(report.value);
    });

  sub("set", "change one setting", "pool.utilizationThreshold 0.9", "pool.degrade.ladder claude-opus-5,claude-sonnet-5")
    .argument(...KEY)
    .argument("<value>", "text, a number, true or false, a list with commas, or JSON")
    .option(...DRY_RUN)
    .action((key, value, { dryRun }) => write(context, key, value, dryRun));

  sub("unset", "put one setting back to its default", "pool.minDwellMs")
    .argument(...KEY)
    .option(...DRY_RUN)
    .action((key, { dryRun }) => write(context, key, undefined, dryRun));

  sub("edit", "edit a copy in $VISUAL or $EDITOR, and save it if it is valid", "")
    .argument("[file]", "openclaw.json or a file that it includes; by default the one that holds the settings")
    .option(...DRY_RUN)
    .action(async (file, { dryRun }) => (await import("../setup/editor.ts")).editInEditor(context, file, dryRun));
};
