import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import which from "which";
import { candidatesFor } from "../../src/cli/completion/candidates.ts";
import { createContext } from "../../src/cli/context.ts";
import { buildProgram } from "../../src/cli/program.ts";
import { CLI, Home } from "../support/home.ts";

const home = new Home();

beforeAll(() => {
  home.configure({ accounts: [{ ...home.login("work"), label: "Day: job $(x)" }, home.login("home")] });
  const command = home.write("bin/multi-clawd", `#!/bin/sh\nexec node "${CLI}" "$@"\n`);
  chmodSync(command, 0o700);
  home.env.PATH = [dirname(command), home.env.PATH].join(delimiter);
});
afterAll(() => home.remove());

test.each([
  ["hist", "history"],
  ["history --c", "--count --clear"],
  ["history -n ", ""],
  ["status ", "<account>"],
  ["status --json ", "<account>"],
  ["status work ", ""],
  ["doctor --probe ", "<account>"],
  ["doctor --probe --", "--probe --json --help"],
  ["explain --model ", "<model>"],
  ["completion ", "bash zsh fish powershell"],
  ["status -- ", ""],
])("the command tree completes `%s` with [%s]", async (line, expected) => {
  const words = line.split(" ");
  const current = words.pop()!;
  const program = await buildProgram(createContext(home.env), (name) => name === words[0]);
  const found = candidatesFor(program, words, current, (name) =>
    /account|model/.test(name) ? [[`<${name}>`, ""]] : [],
  );
  expect(found.map(([value]) => value).join(" ")).toBe(expected);
});

const ASKING = {
  bash: [
    "-c",
    `eval "$(multi-clawd completion bash)"; COMP_WORDS=(multi-clawd status ""); COMP_CWORD=2
    $(complete -p multi-clawd | sed 's/.*-F //; s/ .*//'); printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  zsh: [
    "-fc",
    `compdef() { run=$1 }; _describe() { print -rl -- "\${(@P)2}" }; eval "$(multi-clawd completion zsh)"
    words=(multi-clawd status ""); CURRENT=3; $run`,
  ],
  fish: ["--no-config", "-c", "multi-clawd completion fish | source; complete -C 'multi-clawd status '"],
  pwsh: [
    "-NoProfile",
    "-c",
    `multi-clawd completion powershell | Out-String | Invoke-Expression
    (TabExpansion2 'multi-clawd status ' 19).CompletionMatches.CompletionText`,
  ],
};

for (const [shell, args] of Object.entries(ASKING)) {
  const path = which.sync(shell, { nothrow: true });
  test.runIf(path)(`${shell} completes account ids`, async () => {
    const { stdout, stderr } = await home.run(path!, args, { env: { POWERSHELL_TELEMETRY_OPTOUT: "1" } });
    expect(String(stdout).match(/^\w+/gm)?.sort(), String(stderr)).toEqual(["home", "work"]);
  });
}
