// What `shell-init` prints. The functions only pass their arguments on, so they stay right when the config changes.
import type { Self } from "../self.ts";
import { DIALECTS } from "./dialects.ts";
import type { ClaudeMode } from "./route.ts";

interface Grammar {
  /** Runs us, with these words first and then the function's own arguments. */
  call: (self: string, words: string) => string;
  define: (name: string, body: string) => string;
  /** The body of `use`: runs what a call prints, if it succeeds. */
  evaluate: (call: string) => string;
  /** Defines `claude` in spite of an alias. */
  takeClaude: (definition: string) => string;
  /** Unless the user has a `claude` of their own: it makes the call after `use best`, and is otherwise the program. */
  guardClaude: (call: string) => string;
}

const posix: Grammar = {
  call: (self, words) => `${self} ${words} -- "$@"`,
  // With the keyword, an alias of the same name is not expanded.
  define: (name, body) => `function ${name} {\n  ${body}\n}`,
  evaluate: (call) => `local code\n  code="$(${call})" && eval "$code"`,
  takeClaude: (definition) => `unalias claude 2>/dev/null || true\n${definition}`,
  guardClaude: (call) => `typeset -f claude >/dev/null || function claude {
  if [ -n "\${MULTI_CLAWD_USE_BEST-}" ]; then ${call}; else command claude "$@"; fi
}`,
};

const fish: Grammar = {
  call: (self, words) => `${self} ${words} -- $argv`,
  define: (name, body) => `function ${name}\n  ${body}\nend`,
  evaluate: (call) => `set -l code (${call})\n  or return\n  printf '%s\\n' $code | source`,
  takeClaude: (definition) => definition,
  guardClaude: (call) => `functions -q claude; or function claude
  if set -q MULTI_CLAWD_USE_BEST; ${call}; else; command claude $argv; end
end`,
};

const piped = (call: string) => `if ($MyInvocation.ExpectingInput) { $input | ${call} } else { ${call} }`;

const powershell: Grammar = {
  call: (self, words) => piped(`& ${self} ${words} '--' @args`),
  define: (name, body) => `function global:${name} {\n  ${body}\n}`,
  evaluate: (call) =>
    `$code = ${call}\n  if ($LASTEXITCODE -eq 0 -and $code) { $code -join "\`n" | Invoke-Expression }`,
  takeClaude: (definition) => `Remove-Item alias:claude -ErrorAction Ignore\n${definition}`,
  guardClaude: (call) => `if (-not (Test-Path function:claude)) { function global:claude {
  if ($env:MULTI_CLAWD_USE_BEST) { ${call}; return }
  $program = @(Get-Command claude -CommandType Application -ErrorAction Stop)[0]
  ${piped("& $program @args")}
} }`,
};

const GRAMMARS = { bash: posix, zsh: posix, fish, powershell };

export type Shell = keyof typeof GRAMMARS;
export const SHELLS = Object.keys(GRAMMARS) as Shell[];

/** A project's name is letters, digits, `-` and `_`, so it needs no quotes. */
export function initCode(
  shell: Shell,
  { node, script }: Self,
  projects: readonly string[],
  mode: ClaudeMode,
): string[] {
  const { call, define, evaluate, takeClaude, guardClaude } = GRAMMARS[shell];
  const self = [node, script].map(DIALECTS[shell].quote).join(" ");
  const claude = call(self, `launcher start --claude ${mode}`);
  return [
    define("use", evaluate(call(self, `shell-env ${shell}`))),
    ...projects.map((name) => define(`cc-${name}`, call(self, `launcher start --project ${name}`))),
    mode === "plain" ? guardClaude(claude) : takeClaude(define("claude", claude)),
  ];
}
