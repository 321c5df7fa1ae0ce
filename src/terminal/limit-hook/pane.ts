import { asText, dig, parseObject } from "../../../schemas/json.ts";
import { shellWord } from "../../../schemas/text.ts";
import type { Run } from "../../claude/run.ts";

export interface Desk {
  run: Run;
  env: NodeJS.ProcessEnv;
}

/** What a program printed, or undefined when it failed. */
export async function outputOf({ run, env }: Desk, ...argv: [string, ...string[]]): Promise<string | undefined> {
  const { code, stdout } = await run(argv, { env: env as Record<string, string>, timeoutMs: 10_000 });
  return code === 0 ? stdout : undefined;
}

/** tmux expands `#` in a directory and in a message. */
export const tmuxText = (text: string) => text.replaceAll("#", "##").replace(/;$/, "\\;");

/** Opens a pane beside the one that we are in, and runs a command there. Returns whether it did. */
export async function openPane(desk: Desk, cwd: string, argv: readonly string[]): Promise<boolean> {
  const { TMUX, TMUX_PANE, HERDR_PANE_ID, HERDR_BIN_PATH: herdr = "herdr" } = desk.env;
  const command = argv.map(shellWord).join(" ");
  if (TMUX && TMUX_PANE) {
    // After a failure the pane stays until Enter, or its message would go with it.
    const script = `${command} || read -r _`;
    return (
      (await outputOf(desk, "tmux", "split-window", "-h", "-t", TMUX_PANE, "-c", tmuxText(cwd), "sh", "-c", script)) !==
      undefined
    );
  }
  if (!HERDR_PANE_ID) return false;
  const split = await outputOf(
    desk,
    herdr,
    "pane",
    "split",
    HERDR_PANE_ID,
    "--direction",
    "right",
    "--cwd",
    cwd,
    "--focus",
  );
  const pane = asText(dig(parseObject(split ?? ""), "result", "pane", "pane_id"));
  return pane !== undefined && (await outputOf(desk, herdr, "pane", "run", pane, command)) !== undefined;
}
