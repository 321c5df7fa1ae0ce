// Writes the two reference pages from the command tree and the config schema: npm run reference
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { createContext } from "../src/cli/context.ts";
import { buildProgram } from "../src/cli/program.ts";
import { listKeys } from "../src/config/keys.ts";

function helpOf(command: CommandUnknownOpts): string {
  let text = "";
  command.configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 110 }).outputHelp();
  return text.replace(/^ +(-h, --help|help \[command\]) .*\n/gm, "").replace(/\n\w+:\n(?=\n|$)/g, "");
}

function sectionsOf(command: CommandUnknownOpts, path: string[]): string[] {
  const heading = `${"#".repeat(path.length + 1)} ${path.join(" ")}`;
  return [
    `${heading}\n\n\`\`\`text\n${helpOf(command).trim()}\n\`\`\``,
    ...command.commands.flatMap((child) => sectionsOf(child, [...path, child.name()])),
  ];
}

async function commandsPage(): Promise<string> {
  const { commands } = await buildProgram(createContext({ HOME: "~" }), () => true);
  const groups = Map.groupBy(commands, (command) => command.helpGroup().replace(":", ""));
  const links = (group: typeof commands) => group.map((one) => `[${one.name()}](#${one.name()})`).join(", ");
  return `# Commands

Every command's \`--help\`. \`npm run reference\` writes this page.

- The exit code is 0 when all is well, 1 when a command failed or a check found a fault, and 2 for a wrong call.
  \`run\` passes on the exit code of \`claude\`.
- Reports take \`--json\`, with schemas in \`schemas/output/\`. Writes take \`--dry-run\`. Every prompt has a flag.
- An account is named by its id, position, folder or a unique part of its email.

| For | Commands |
| --- | --- |
${[...groups].map(([name, group]) => `| ${name} | ${links(group)} |`).join("\n")}

${commands.flatMap((command) => sectionsOf(command, [command.name()])).join("\n\n")}
`;
}

function configPage(): string {
  const keys = listKeys();
  const isNested = (top: string) => keys.some(({ key }) => key !== top && topOf(key) === top);
  const topOf = (key: string) => key.split(/[.[]/)[0];
  const groups = Map.groupBy(keys, ({ key }) => (isNested(topOf(key)) ? topOf(key) : "Other keys"));
  const row = ({ key, type, description, default: value }: (typeof keys)[number]) =>
    [`\`${key}\``, type, value === undefined ? "" : `\`${JSON.stringify(value)}\``, description]
      .map((cell) => `| ${cell.replaceAll("|", "\\|")} `)
      .join("");
  const table = (rows: typeof keys) =>
    ["| Key | Value | Default | Meaning ", "| --- | --- | --- | --- ", ...rows.map(row)].join("|\n");
  return `# Config

Every key of \`plugins.entries["multi-clawd"].config\` in openclaw.json. \`npm run reference\` writes this page.

\`multi-clawd config set KEY VALUE\` changes one, and \`multi-clawd config edit\` several. An unknown key or a bad value is
reported with its place, and never stops the gateway. [Set-up](setup.md) says where the file is and how it is edited.

${[...groups].map(([name, rows]) => `## ${name}\n\n${table(rows)}|`).join("\n\n")}
`;
}

export const referencePages = async () => ({ "commands.md": await commandsPage(), "config.md": configPage() });

if (import.meta.main) {
  for (const [name, text] of Object.entries(await referencePages()))
    writeFileSync(join(import.meta.dirname, "..", "docs", name), text);
}
