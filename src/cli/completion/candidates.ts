import type { Argument, CommandUnknownOpts, Option } from "@commander-js/extra-typings";

export type Candidate = readonly [value: string, description: string];

/** What the config can offer, by the name that a command gives to an argument or to an option's value. */
export type Lookup = (name: string) => Candidate[];

function valuesOf(target: Argument | Option, lookup: Lookup): Candidate[] {
  if (target.argChoices) return target.argChoices.map((choice) => [choice, ""]);
  return lookup("flags" in target ? (/[<[]([\w-]+)/.exec(target.flags)?.[1] ?? "") : target.name());
}

/** What can follow `words` and starts with `current`, read from the command tree. */
export function candidatesFor(
  program: CommandUnknownOpts,
  words: readonly string[],
  current: string,
  lookup: Lookup,
): Candidate[] {
  let command = program;
  let position = 0;
  let awaited: Option | undefined;
  for (const word of words[0] === "help" ? words.slice(1) : words) {
    // What follows `--` belongs to another program.
    if (word === "--") return [];
    const child = position === 0 && command.commands.find((own) => [own.name(), ...own.aliases()].includes(word));
    if (awaited && (awaited.required || !word.startsWith("-"))) awaited = undefined;
    else if (word.startsWith("-")) {
      const option = command.options.find(({ short, long }) => word === short || word === long);
      awaited = option?.required || option?.optional ? option : undefined;
    } else if (child) command = child;
    else position += 1;
  }

  const help = command.createHelp();
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  const offered = (): Candidate[] => {
    if (awaited && (awaited.required || !current.startsWith("-"))) return valuesOf(awaited, lookup);
    if (current.startsWith("-")) {
      return help.visibleOptions(command).map(({ long, short, description }) => [long ?? short ?? "", description]);
    }
    const children = position === 0 ? help.visibleCommands(command) : [];
    return [
      ...children.map((child): Candidate => [child.name(), child.description()]),
      ...(argument ? valuesOf(argument, lookup) : []),
    ];
  };
  return offered().filter(([value]) => value.startsWith(current));
}
