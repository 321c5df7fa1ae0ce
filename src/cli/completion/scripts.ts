// Each script only passes the words typed so far to `completion --answer`, a line each with the unfinished one last,
// and gets back lines of `value<tab>description`. So a script that is installed once stays right after an update.
// With no answer, the shell completes file names.

const BASH = `_multi_clawd() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do COMPREPLY+=("\${line%%$'\\t'*}"); done <<< "$(
    printf '%s\\n' "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "\${COMP_WORDS[COMP_CWORD]}" |
      multi-clawd completion --answer 2>/dev/null
  )"
  [[ -n \${COMPREPLY[0]} ]] || COMPREPLY=()
}
complete -o default -F _multi_clawd multi-clawd`;

const ZSH = `#compdef multi-clawd
_multi-clawd() {
  local -a found
  found=(\${(f)"$(print -rl -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" | multi-clawd completion --answer 2>/dev/null)"})
  found=("\${(@)found//:/\\\\:}")
  found=("\${(@)found/$'\\t'/:}")
  if [[ -n $found ]]; then _describe multi-clawd found; else _files; fi
}
if [[ $funcstack[1] == _multi-clawd ]]; then
  _multi-clawd
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _multi-clawd multi-clawd
fi`;

const FISH = `function __multi_clawd
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    printf '%s\\n' $words "$current" | multi-clawd completion --answer 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end
complete -c multi-clawd -f -a '(__multi_clawd)'`;

const POWERSHELL = `Register-ArgumentCompleter -Native -CommandName multi-clawd -ScriptBlock {
  param($current, $line, $cursor)
  $words = @($line.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
  $words + $current | multi-clawd completion --answer 2>$null | ForEach-Object {
    $value, $description = $_ -split "\`t", 2
    [System.Management.Automation.CompletionResult]::new($value, $value, 'ParameterValue', "$value $description")
  }
}`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH, powershell: POWERSHELL };
