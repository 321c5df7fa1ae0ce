// The statements that `use` needs, in each shell. Variable names come from our own code or have been checked.
import { shellWord } from "../../../schemas/text.ts";

export interface Dialect {
  quote: (text: string) => string;
  set: (name: string, value: string) => string;
  unset: (name: string) => string;
  /** The shell fetches a token itself, so that it is in no output, argument or history. */
  setFromFile: (name: string, file: string) => string;
  setFromVariable: (name: string, source: string) => string;
  /** Keeps a variable's value in one that programs do not inherit, and brings it back. */
  keep: (name: string) => string;
  restore: (name: string) => string;
}

const kept = (name: string) => `_multi_clawd_${name}`;

/** Drops white space and a byte-order mark, as our own reading of a token file does. */
const ONLY_TOKEN = "LC_ALL=C tr -cd '[:graph:]'";

const posix: Dialect = {
  quote: shellWord,
  set: (name, value) => `export ${name}=${shellWord(value)}`,
  unset: (name) => `unset ${name}`,
  setFromFile: (name, file) => `export ${name}="$(${ONLY_TOKEN} < ${shellWord(file)})"`,
  setFromVariable: (name, source) => `export ${name}="$${source}"`,
  keep: (name) => `${kept(name)}="\${${name}-}"`,
  restore: (name) => `if [ -n "\${${kept(name)}-}" ]; then export ${name}="$${kept(name)}"; unset ${kept(name)}; fi`,
};

const fishWord = (text: string) => `'${text.replace(/[\\']/g, "\\$&")}'`;

const fish: Dialect = {
  quote: fishWord,
  set: (name, value) => `set -gx ${name} ${fishWord(value)}`,
  // A universal variable belongs to every shell, so it is hidden in this one rather than erased.
  unset: (name) => `set -eg ${name}; if set -qU ${name}; set -gu ${name}; end`,
  setFromFile: (name, file) => `set -gx ${name} (env ${ONLY_TOKEN} < ${fishWord(file)})`,
  setFromVariable: (name, source) => `set -gx ${name} "$${source}"`,
  keep: (name) => `set -gu ${kept(name)} "$${name}"`,
  restore: (name) => `if test -n "$${kept(name)}"; set -gx ${name} $${kept(name)}; set -eg ${kept(name)}; end`,
};

/** PowerShell ends a string at a curly quote too. Other characters beyond ASCII would not survive its code page. */
function powershellWord(text: string): string {
  if (/^[ -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  return `([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${Buffer.from(text).toString("base64")}')))`;
}

const powershell: Dialect = {
  quote: powershellWord,
  set: (name, value) => `$env:${name} = ${powershellWord(value)}`,
  unset: (name) => `$env:${name} = $null`,
  setFromFile: (name, file) => `$env:${name} = [IO.File]::ReadAllText(${powershellWord(file)}).Trim()`,
  setFromVariable: (name, source) => `$env:${name} = $env:${source}`,
  keep: (name) => `$global:${kept(name)} = $env:${name}`,
  restore: (name) =>
    `if (Test-Path variable:global:${kept(name)}) { $env:${name} = $global:${kept(name)}; Remove-Variable -Scope global ${kept(name)} }`,
};

/** For a batch file, where a path can hold no quote and only `%` is special between quotes. */
const batchText = (text: string) => text.replaceAll("%", "%%");

const cmd: Dialect = {
  quote: (text) => `"${batchText(text)}"`,
  set: (name, value) => `set "${name}=${batchText(value)}"`,
  unset: (name) => `set "${name}="`,
  setFromFile: (name, file) => `set /p ${name}=<"${batchText(file)}"`,
  setFromVariable: (name, source) => `set "${name}=%${source}%"`,
  keep: (name) => `set "${kept(name)}=%${name}%"`,
  restore: (name) => `if defined ${kept(name)} set "${name}=%${kept(name)}%" & set "${kept(name)}="`,
};

export const DIALECTS = { bash: posix, zsh: posix, fish, powershell, cmd };
